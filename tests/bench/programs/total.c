#include "total.h"

long total(const long *values) {
  long sum = 0;
#pragma omp target map(to : values[ : COUNT]) map(sum)
  for (int i = 0; i < COUNT; i++)
    sum += values[i];
  return sum;
}
