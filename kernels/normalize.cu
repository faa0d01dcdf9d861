/* The twin of normalize.c: a thread a vector. */
#include "twin.h"

TWIN normalize(int vectors, int n, float *x) {
  int v = grid_thread();
  if (v >= vectors)
    return;
  x += (long)v * n;
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  float factor = 1 / sqrtf(sum);
  for (int i = 0; i < n; i++)
    x[i] *= factor;
}
