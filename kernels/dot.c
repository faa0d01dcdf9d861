/* A dot product: a combined loop with a reduction across teams. */
#include "kernel.h"
#include "reduction.h"

static double dot(int n, const double *a, const double *b) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

KERNEL(.small = 1 << 15, .large = 1 << 25) {
  int n = (int)size;
  double *a = INPUT(double, n), *b = INPUT(double, n), *total = SCRATCH(double, 1);
  double got = 0, want = 0;
  while (measuring(2 * size * sizeof(double)))
    if (twin()) {
      LAUNCH("dot", reduction_blocks(n), REDUCTION_THREADS, &n, on_device(a), on_device(b),
             on_device(total));
      twin_read(&got, total, sizeof got);
    } else
      got = dot(n, a, b);
  for (int i = 0; i < n; i++)
    want += a[i] * b[i];
  EXPECT(got, want);
}
