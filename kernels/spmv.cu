/* The twin of spmv.c: a warp a row. */
#include "twin.h"

TWIN spmv(int rows, const int *__restrict__ start, const int *__restrict__ column,
          const double *__restrict__ value, const double *__restrict__ x, double *__restrict__ y) {
  int row = grid_warp();
  if (row >= rows)
    return;
  double sum = 0;
  for (int k = start[row] + lane(), end = start[row + 1]; k < end; k += WARP)
    sum += value[k] * x[column[k]];
  sum = warp_reduce(sum, Sum());
  if (lane() == 0)
    y[row] = sum;
}
