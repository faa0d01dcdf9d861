/* The twin of waves.c: a warp a string of up to 256 points. They stay in registers, dealt to the
   lanes in turn, and neighbours come by shuffles. */
#include "twin.h"

constexpr int ROUNDS = 8;

TWIN waves(int strings, int n, int steps, const float *__restrict__ drive,
           float *__restrict__ height, float *__restrict__ speed, float *__restrict__ record) {
  int s = grid_warp();
  if (s >= strings)
    return;
  height += (long)s * n + lane();
  speed += (long)s * n + lane();
  float u[ROUNDS + 1] = {0}, v[ROUNDS] = {0};
#pragma unroll
  for (int k = 0; k < ROUNDS; k++)
    if (k * WARP + lane() < n) {
      u[k] = height[k * WARP];
      v[k] = speed[k * WARP];
    }
  for (int step = 0; step < steps; step++) {
    if (lane() == 0)
      u[0] = drive[step];
    float before = 0, middle = 0;
#pragma unroll
    for (int k = 0; k < ROUNDS; k++) {
      int i = k * WARP + lane();
      float left = __shfl_sync(ALL_LANES, lane() == WARP - 1 ? before : u[k], (lane() + 31) % WARP);
      float right = __shfl_sync(ALL_LANES, lane() == 0 ? u[k + 1] : u[k], (lane() + 1) % WARP);
      before = u[k];
      if (i > 0 && i < n - 1) {
        v[k] += 0.25f * (left - 2 * u[k] + right);
        u[k] += v[k];
      }
      middle = i == n / 2 ? u[k] : middle;
    }
    if (lane() == n / 2 % WARP)
      record[(long)s * steps + step] = middle;
  }
#pragma unroll
  for (int k = 0; k < ROUNDS; k++)
    if (k * WARP + lane() < n) {
      height[k * WARP] = u[k];
      speed[k * WARP] = v[k];
    }
}
