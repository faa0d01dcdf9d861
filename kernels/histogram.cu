/* The twin of histogram.c: a thread a bin, and a grid-stride loop that loads four bytes at once. */
#include "twin.h"

TWIN histogram(int n, const unsigned char *__restrict__ bytes, unsigned *counts) {
  __shared__ unsigned local[256];
  local[threadIdx.x] = 0;
  __syncthreads();
  for (int i = grid_thread(); i < n / 4; i += grid_threads()) {
    unsigned word = reinterpret_cast<const unsigned *>(bytes)[i];
    for (int shift = 0; shift < 32; shift += 8)
      atomicAdd(&local[word >> shift & 255], 1);
  }
  if (grid_thread() < n % 4)
    atomicAdd(&local[bytes[n - 1 - grid_thread()]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], local[threadIdx.x]);
}
