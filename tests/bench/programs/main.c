/* A whole program in two files, with two kernels. Its argument is how often the first is launched.
 */
#include "total.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long values[COUNT] = {0}, steps = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  for (long step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(values)
    for (int i = 0; i < COUNT; i++)
      values[i] += i;
  }
  printf("total %ld\n", total(values));
  return steps > 3;
}
