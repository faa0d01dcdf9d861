/* The twin of waves.c: a block a string of up to 1,024 points, and a thread a point. A point stays
   in registers, and its neighbours see it through shared memory. */
#include "twin.h"

TWIN waves(int steps, const float *__restrict__ drive, float *__restrict__ height,
           float *__restrict__ speed, float *__restrict__ record) {
  __shared__ float shown[1024];
  int n = blockDim.x, i = threadIdx.x;
  long point = (long)blockIdx.x * n + i;
  float u = height[point], v = speed[point];
  for (int step = 0; step < steps; step++) {
    if (i == 0)
      u = drive[step];
    shown[i] = u;
    __syncthreads();
    if (i > 0 && i < n - 1) {
      v += 0.25f * (shown[i - 1] - 2 * u + shown[i + 1]);
      u += v;
    }
    if (i == n / 2)
      record[(long)blockIdx.x * steps + step] = u;
    __syncthreads();
  }
  height[point] = u;
  speed[point] = v;
}
