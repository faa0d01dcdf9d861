/* Softmax over the rows of a matrix: two inner reductions and a third region for each row. */
#include "kernel.h"

#include <float.h>
#include <math.h>

static void softmax(int rows, int columns, const float *in, float *out) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; row++) {
    const float *x = in + (long)row * columns;
    float *y = out + (long)row * columns;
    float peak = -FLT_MAX, sum = 0;
#pragma omp parallel for reduction(max : peak)
    for (int i = 0; i < columns; i++)
      peak = fmaxf(peak, x[i]);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < columns; i++) {
      y[i] = expf(x[i] - peak);
      sum += y[i];
    }
    float scale = 1 / sum;
#pragma omp parallel for
    for (int i = 0; i < columns; i++)
      y[i] *= scale;
  }
}

KERNEL(.small = 200, .large = 1 << 18) {
  int rows = (int)size, columns = (int)at_run_time(197);
  float *in = INPUT(float, size *columns), *out = OUTPUT(float, size *columns);
  for (long i = 0; i < size * columns; i++)
    in[i] = 8 * in[i] - 4;
  while (measuring(2 * size * columns * sizeof(float)))
    if (twin())
      LAUNCH("softmax", blocks_for(rows, 4), 128, &rows, &columns, on_device(in), on_device(out));
    else
      softmax(rows, columns, in, out);
  for (long first = 0; first < size * columns; first += columns) {
    double sum = 0;
    for (long i = first; i < first + columns; i++)
      sum += out[i] = expf(in[i]);
    for (long i = first; i < first + columns; i++)
      out[i] /= (float)sum;
  }
}
