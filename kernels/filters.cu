/* The twin of filters.c: a block a row, whose threads all call each filter through the table. */
#include "twin.h"

typedef void Filter(int n, float amount, float *row);

static __device__ void brighten(int n, float amount, float *row) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    row[i] += amount;
}

static __device__ void clip(int n, float amount, float *row) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    row[i] = fminf(row[i], 1 + amount);
}

static __device__ void fade_edges(int n, float amount, float *row) {
  if (threadIdx.x == 0) {
    row[0] *= amount;
    row[n - 1] *= amount;
  }
}

__device__ Filter *registry[] = {brighten, clip, fade_edges};

TWIN filters(int n, int stages, const int *__restrict__ chain, const float *__restrict__ amount,
             float *image) {
  for (int stage = 0; stage < stages; stage++) {
    registry[chain[stage]](n, amount[stage], image + (long)blockIdx.x * n);
    __syncthreads();
  }
}
