/* Leaky rectifiers over rows of uneven length. Each team calls omp_set_num_threads() to fit its
   row, which changes the runtime's state, so the kernel stays generic. */
#include "kernel.h"

#include <omp.h>

static void rectify(int rows, const int *start, const float *bias, float *x) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; row++) {
    int first = start[row], length = start[row + 1] - first;
    omp_set_num_threads(length < 128 ? 32 : length < 256 ? 64 : 96);
#pragma omp parallel for
    for (int i = first; i < first + length; i++) {
      float value = x[i] - bias[row];
      x[i] = value > 0 ? value : 0.01f * value;
    }
  }
}

KERNEL(.small = 256, .large = 1 << 18) {
  int rows = (int)size, *start = INPUT(int, rows + 1);
  for (int row = 0; row < rows; row++)
    start[row + 1] = start[row] + 20 + (int)random_below(400);
  float *bias = INPUT(float, rows), *x = OUTPUT(float, start[rows]);
  while (measuring(2 * (start[rows] + size) * sizeof(float)))
    if (twin())
      LAUNCH("ragged", blocks_for(rows, 4), 128, &rows, on_device(start), on_device(bias),
             on_device(x));
    else
      rectify(rows, start, bias, x);
  for (int row = 0; row < rows; row++)
    for (int i = start[row]; i < start[row + 1]; i++)
      x[i] = (x[i] - bias[row]) * (x[i] > bias[row] ? 1 : 0.01f);
}
