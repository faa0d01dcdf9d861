/* The twin of ragged.c: a warp a row. */
#include "twin.h"

TWIN ragged(int rows, const int *__restrict__ start, const float *__restrict__ bias,
            float *__restrict__ x) {
  int row = grid_warp();
  if (row >= rows)
    return;
  for (int i = start[row] + lane(), end = start[row + 1]; i < end; i += WARP) {
    float value = x[i] - bias[row];
    x[i] = value > 0 ? value : 0.01f * value;
  }
}
