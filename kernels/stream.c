/* BabelStream's copy, multiply and add: three short combined loops in a row. */
#include "kernel.h"

static void copy(int n, const double *restrict a, double *restrict c) {
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < n; i++)
    c[i] = a[i];
}

static void multiply(int n, double scale, double *restrict b, const double *restrict c) {
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < n; i++)
    b[i] = scale * c[i];
}

static void add(int n, const double *restrict a, const double *restrict b, double *restrict c) {
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < n; i++)
    c[i] = a[i] + b[i];
}

KERNEL(.small = 1 << 15, .large = 1 << 25) {
  int n = (int)size;
  double *a = INPUT(double, n), *b = OUTPUT(double, n), *c = OUTPUT(double, n);
  double scale = random_unit();
  while (measuring(7 * size * sizeof(double)))
    if (twin()) {
      long blocks = blocks_for(n, 256);
      LAUNCH("copy", blocks, 256, &n, on_device(a), on_device(c));
      LAUNCH("multiply", blocks, 256, &n, &scale, on_device(b), on_device(c));
      LAUNCH("add", blocks, 256, &n, on_device(a), on_device(b), on_device(c));
    } else {
      copy(n, a, c);
      multiply(n, scale, b, c);
      add(n, a, b, c);
    }
  for (int i = 0; i < n; i++) {
    b[i] = scale * a[i];
    c[i] = a[i] + b[i];
  }
}
