/* The twin of softmax.c: a warp a row. */
#include "twin.h"

TWIN softmax(int rows, int columns, const float *__restrict__ in, float *__restrict__ out) {
  int row = grid_warp();
  if (row >= rows)
    return;
  const float *x = in + (long)row * columns;
  float *y = out + (long)row * columns;
  float peak = -INFINITY, sum = 0;
  for (int i = lane(); i < columns; i += WARP)
    peak = fmaxf(peak, x[i]);
  peak = warp_reduce(peak, Greatest());
  for (int i = lane(); i < columns; i += WARP)
    sum += y[i] = expf(x[i] - peak);
  float scale = 1 / warp_reduce(sum, Sum());
  for (int i = lane(); i < columns; i += WARP)
    y[i] *= scale;
}
