/* The twin of residual.c: warps stride over the rows, and each adds its share atomically. */
#include "twin.h"

TWIN residual(int rows, int columns, const double *__restrict__ a, const double *__restrict__ x,
              const double *__restrict__ b, double *total) {
  double squares = 0;
  for (int row = grid_warp(); row < rows; row += grid_threads() / WARP) {
    const double *entries = a + (long)row * columns;
    double fit = 0;
    for (int i = lane(); i < columns; i += WARP)
      fit += entries[i] * x[i];
    double miss = b[row] - warp_reduce(fit, Sum());
    squares += miss * miss;
  }
  if (lane() == 0)
    atomicAdd(total, squares);
}
