/* The twin of triad.c: one element a thread. */
#include "twin.h"

TWIN triad(long n, double scale, double *__restrict__ a, const double *__restrict__ b,
           const double *__restrict__ c) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = b[i] + scale * c[i];
}
