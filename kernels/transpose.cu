/* The twin of transpose.c: a block a matrix, staged in padded shared memory. */
#include "twin.h"

constexpr int SIDE = 24, CELLS = SIDE * SIDE, THREADS = 96, ROWS_AT_ONCE = THREADS / SIDE;

TWIN transpose(const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float tile[SIDE][SIDE + 1];
  long first = (long)blockIdx.x * CELLS + threadIdx.x;
  unsigned y = threadIdx.x / SIDE, x = threadIdx.x % SIDE;
#pragma unroll
  for (int row = 0; row < SIDE; row += ROWS_AT_ONCE)
    tile[y + row][x] = in[first + row * SIDE];
  __syncthreads();
#pragma unroll
  for (int row = 0; row < SIDE; row += ROWS_AT_ONCE)
    out[first + row * SIDE] = tile[x][y + row];
}
