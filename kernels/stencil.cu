/* The twin of stencil.c: a block of 16 by 8 threads for each tile, staged in shared memory. */
#include "twin.h"

constexpr int TILE = 16, HALOED = TILE + 2, THREADS = TILE * TILE / 2;

TWIN stencil(int n, const float *__restrict__ in, float *__restrict__ out) {
  __shared__ float t[HALOED][HALOED];
  int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  for (unsigned i = threadIdx.y * TILE + threadIdx.x; i < HALOED * HALOED; i += THREADS) {
    int y = i / HALOED, x = i % HALOED;
    if (top + y < n + 2 && left + x < n + 2)
      t[y][x] = in[(top + y) * (n + 2) + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 2; k++) {
    int y = 2 * threadIdx.y + k, x = threadIdx.x;
    if (top + y < n && left + x < n)
      out[(top + y) * n + left + x] =
          0.25f * t[y + 1][x + 1] +
          0.125f * (t[y][x + 1] + t[y + 1][x] + t[y + 1][x + 2] + t[y + 2][x + 1]) +
          0.0625f * (t[y][x] + t[y][x + 2] + t[y + 2][x] + t[y + 2][x + 2]);
  }
}
