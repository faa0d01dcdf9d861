/* The twin of matmul.c: a thread an entry, with tiles of both factors staged in shared memory. */
#include "twin.h"

constexpr int TILE = 16;

TWIN matmul(int n, int depth, const float *__restrict__ a, const float *__restrict__ b,
            float *__restrict__ c) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
  float sum = 0;
  for (int first = 0; first < depth; first += TILE) {
    left[y][x] = i < n && first + x < depth ? a[i * depth + first + x] : 0;
    right[y][x] = j < n && first + y < depth ? b[(first + y) * n + j] : 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k++)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (i < n && j < n)
    c[i * n + j] = sum;
}
