/* The twin of filters.c: a warp a row, whose lanes all call each filter through the table. */
#include "twin.h"

typedef void Filter(int n, float amount, float *row);

static __device__ void brighten(int n, float amount, float *row) {
  for (int i = lane(); i < n; i += WARP)
    row[i] += amount;
}

static __device__ void clip(int n, float amount, float *row) {
  for (int i = lane(); i < n; i += WARP)
    row[i] = fminf(row[i], 1 + amount);
}

static __device__ void fade_edges(int n, float amount, float *row) {
  if (lane() == 0) {
    row[0] *= amount;
    row[n - 1] *= amount;
  }
}

__device__ Filter *registry[] = {brighten, clip, fade_edges};

TWIN filters(int rows, int n, int stages, const int *__restrict__ chain,
             const float *__restrict__ amount, float *image) {
  int row = grid_warp();
  if (row >= rows)
    return;
  for (int stage = 0; stage < stages; stage++) {
    registry[chain[stage]](n, amount[stage], image + (long)row * n);
    __syncwarp();
  }
}
