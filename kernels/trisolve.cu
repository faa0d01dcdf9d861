/* The twin of trisolve.c: a warp a system of up to 32 unknowns, which stay in registers. */
#include "twin.h"

TWIN trisolve(int systems, int n, const double *__restrict__ matrices, double *__restrict__ sides) {
  int s = grid_warp(), i = lane();
  if (s >= systems)
    return;
  const double *lower = matrices + (long)s * n * n;
  double x = 0, inverse = 0;
  if (i < n) {
    x = sides[(long)s * n + i];
    inverse = 1 / lower[i * n + i];
  }
  for (int j = 0; j < n; j++) {
    double solved = __shfl_sync(ALL_LANES, x * inverse, j);
    if (i > j && i < n)
      x -= lower[j * n + i] * solved;
  }
  if (i < n)
    sides[(long)s * n + i] = x * inverse;
}
