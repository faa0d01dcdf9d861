/* A dense matrix product: a collapsed combined loop around a sequential inner one. */
#include "kernel.h"

/* c is n by n, and the inner dimension is `depth`. */
static void multiply(int n, int depth, const float *a, const float *b, float *c) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

KERNEL(.small = 160, .large = 4096) {
  int n = (int)size, depth = (int)at_run_time(48);
  float *a = INPUT(float, size *depth), *b = INPUT(float, size *depth);
  float *c = OUTPUT(float, size *size);
  unsigned tiles = (unsigned)blocks_for(n, 16);
  while (measuring(size * (size + 2L * depth) * sizeof(float)))
    if (twin())
      twin_launch("matmul", (Extent){tiles, tiles, 1}, (Extent){16, 16, 1}, 0,
                  (void *[]){&n, &depth, on_device(a), on_device(b), on_device(c)});
    else
      multiply(n, depth, a, b, c);
  for (int i = 0; i < n; i++, c += n) {
    for (int j = 0; j < n; j++)
      c[j] = 0;
    for (int k = 0; k < depth; k++)
      for (int j = 0; j < n; j++)
        c[j] += a[i * depth + k] * b[k * n + j];
  }
}
