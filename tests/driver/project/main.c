#include "scale.h"

#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, scaled = 0;
  offset = 100;
#pragma omp target update to(offset)
#pragma omp target map(from : on_host, scaled)
  {
    on_host = omp_is_initial_device();
    scaled = scale(5);
  }
  printf("%s %d %ld\n", on_host ? "host" : "device", scaled, sum_scaled(10));
  return 0;
}
