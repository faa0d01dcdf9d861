/* The squared residual of a dense least-squares fit: an inner reduction for each row, inside a
   reduction across teams. */
#include "kernel.h"
#include "reduction.h"

static double residual(int rows, int columns, const double *a, const double *x, const double *b) {
  double squares = 0;
#pragma omp target teams distribute reduction(+ : squares)
  for (int row = 0; row < rows; row++) {
    double fit = 0;
#pragma omp parallel for reduction(+ : fit)
    for (int i = 0; i < columns; i++)
      fit += a[(long)row * columns + i] * x[i];
    squares += (b[row] - fit) * (b[row] - fit);
  }
  return squares;
}

KERNEL(.small = 200, .large = 1 << 18) {
  int rows = (int)size, columns = (int)at_run_time(300);
  double *a = INPUT(double, size *columns), *x = INPUT(double, columns), *b = INPUT(double, rows);
  double *total = SCRATCH(double, 1), got = 0, want = 0;
  while (measuring(size * (columns + 1) * sizeof(double)))
    if (twin()) {
      LAUNCH("residual", reduction_blocks(size * columns), REDUCTION_THREADS, &rows, &columns,
             on_device(a), on_device(x), on_device(b), on_device(total));
      twin_read(&got, total, sizeof got);
    } else
      got = residual(rows, columns, a, x, b);
  for (int row = 0; row < rows; row++) {
    double miss = b[row];
    for (int i = 0; i < columns; i++)
      miss -= *a++ * x[i];
    want += miss * miss;
  }
  EXPECT(got, want);
}
