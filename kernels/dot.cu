/* The twin of dot.c: a grid-stride loop, shuffles, and one atomic addition a block. */
#include "twin.h"

TWIN dot(int n, const double *__restrict__ a, const double *__restrict__ b, double *total) {
  double sum = 0;
  for (int i = grid_thread(); i < n; i += grid_threads())
    sum += a[i] * b[i];
  sum = block_reduce<256>(sum, Sum());
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}
