/* STREAM's triad: a combined loop that streams three arrays. */
#include "kernel.h"

static void triad(long n, double scale, double *a, const double *b, const double *c) {
#pragma omp target teams distribute parallel for
  for (long i = 0; i < n; i++)
    a[i] = b[i] + scale * c[i];
}

KERNEL(.small = 1 << 14, .large = 1 << 25) {
  double *a = OUTPUT(double, size), *b = INPUT(double, size), *c = INPUT(double, size);
  double scale = random_unit();
  while (measuring(3 * size * sizeof(double)))
    if (twin())
      LAUNCH("triad", blocks_for(size, 256), 256, &size, &scale, on_device(a), on_device(b),
             on_device(c));
    else
      triad(size, scale, a, b, c);
  for (long i = 0; i < size; i++)
    a[i] = b[i] + scale * c[i];
}
