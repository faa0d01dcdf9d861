#include "scale.h"

long sum_scaled(int n) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += scale(i);
  return sum;
}
