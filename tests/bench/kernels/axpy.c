// Scales and adds in place,
// so that a repeat is right only if its output was put back. The rest is no summary.
#include "kernel.h"

KERNEL(.small = 256, .large = 512) {
  float *x = INPUT(float, size), *y = OUTPUT(float, size);
  while (measuring(3 * size * sizeof(float)))
    if (twin()) {
      LAUNCH("axpy", blocks_for(size, 96), 96, &size, on_device(x), on_device(y));
    } else {
#pragma omp target teams distribute parallel for
      for (long i = 0; i < size; i++)
        y[i] += 2 * x[i];
    }
  for (long i = 0; i < size; i++)
    y[i] += 2 * x[i];
}
