/* Scales short vectors to unit length, by library routines whose own regions end up nested. */
#include "kernel.h"

#include <math.h>

static float length(int n, const float *x) {
  float sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sqrtf(sum);
}

static void scale(int n, float factor, float *x) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    x[i] *= factor;
}

static void normalize(int vectors, int n, float *x) {
#pragma omp target teams distribute parallel for
  for (int v = 0; v < vectors; v++) {
    float *vector = x + (long)v * n;
    scale(n, 1 / length(n, vector), vector);
  }
}

KERNEL(.small = 1 << 14, .large = 1 << 23) {
  int vectors = (int)size, n = (int)at_run_time(6);
  float *x = OUTPUT(float, size *n);
  while (measuring(2 * size * n * sizeof(float)))
    if (twin())
      LAUNCH("normalize", blocks_for(vectors, 256), 256, &vectors, &n, on_device(x));
    else
      normalize(vectors, n, x);
  for (int v = 0; v < vectors; v++, x += n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
      sum += x[i] * x[i];
    for (int i = 0; i < n; i++)
      x[i] /= sqrtf(sum);
  }
}
