/* A sparse matrix in CSR form times a vector: a team a row, with an inner reduction. */
#include "kernel.h"

static void spmv(int rows, const int *start, const int *column, const double *value,
                 const double *x, double *y) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; row++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int k = start[row]; k < start[row + 1]; k++)
      sum += value[k] * x[column[k]];
    y[row] = sum;
  }
}

KERNEL(.small = 256, .large = 1 << 20) {
  int rows = (int)size, *start = INPUT(int, rows + 1);
  for (int row = 0; row < rows; row++)
    start[row + 1] = start[row] + 8 + (int)random_below(73);
  int entries = start[rows], *column = INPUT(int, entries);
  for (int row = 0; row < rows; row++)
    for (int k = start[row]; k < start[row + 1]; k++)
      column[k] = (int)((row + 16L * (k - start[row]) + random_below(16)) % rows);
  double *value = INPUT(double, entries), *x = INPUT(double, rows), *y = OUTPUT(double, rows);
  while (measuring((entries + size) * (sizeof(int) + sizeof(double)) + size * sizeof(double)))
    if (twin())
      LAUNCH("spmv", blocks_for(rows, 4), 128, &rows, on_device(start), on_device(column),
             on_device(value), on_device(x), on_device(y));
    else
      spmv(rows, start, column, value, x, y);
  for (int row = 0; row < rows; row++) {
    y[row] = 0;
    for (int k = start[row]; k < start[row + 1]; k++)
      y[row] += value[k] * x[column[k]];
  }
}
