/* The twin of batchnorm.c: the widest block for each channel. */
#include "twin.h"

constexpr int THREADS = 1024;

TWIN __launch_bounds__(THREADS)
    batchnorm(int n, const float *__restrict__ in, float *__restrict__ out) {
  __shared__ double2 partial[THREADS / WARP];
  __shared__ float shift, scale;
  in += (long)blockIdx.x * n;
  out += (long)blockIdx.x * n;
  double sum = 0, squares = 0;
  for (int i = threadIdx.x; i < n; i += THREADS) {
    double x = in[i];
    sum += x;
    squares += x * x;
  }
  double2 both = {warp_reduce(sum, Sum()), warp_reduce(squares, Sum())};
  if (lane() == 0)
    partial[block_warp()] = both;
  __syncthreads();
  if (block_warp() == 0) {
    double mean = warp_reduce(partial[lane()].x, Sum()) / n;
    double variance = warp_reduce(partial[lane()].y, Sum()) / n - mean * mean;
    if (lane() == 0) {
      shift = mean;
      scale = rsqrt(variance + 1e-5);
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += THREADS)
    out[i] = (in[i] - shift) * scale;
}
