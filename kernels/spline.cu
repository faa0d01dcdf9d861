/* The twin of spline.c: a block a position, with the weights in each thread's registers. */
#include "twin.h"

constexpr int CELLS = 16, KNOTS = CELLS + 3;

INLINE int locate(float x, float weights[4]) {
  int cell = (int)(x * CELLS);
  float t = x * CELLS - cell, u = 1 - t;
  weights[0] = u * u * u * (1.0f / 6);
  weights[1] = (0.5f * t - 1) * t * t + 2.0f / 3;
  weights[2] = (0.5f * u - 1) * u * u + 2.0f / 3;
  weights[3] = t * t * t * (1.0f / 6);
  return cell;
}

TWIN spline(int orbitals, const float *__restrict__ xyz, const float *__restrict__ coefficients,
            float *__restrict__ values) {
  int p = blockIdx.x;
  float a[4], b[4], c[4];
  int x = locate(xyz[3 * p], a), y = locate(xyz[3 * p + 1], b), z = locate(xyz[3 * p + 2], c);
  const float *corner = coefficients + ((x * KNOTS + y) * KNOTS + z) * orbitals;
  for (int o = threadIdx.x; o < orbitals; o += blockDim.x) {
    float value = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
#pragma unroll
      for (int j = 0; j < 4; j++) {
        const float *line = corner + o + (i * KNOTS + j) * KNOTS * orbitals;
        value += a[i] * b[j] *
                 (c[0] * line[0] + c[1] * line[orbitals] + c[2] * line[2 * orbitals] +
                  c[3] * line[3 * orbitals]);
      }
    values[(long)p * orbitals + o] = value;
  }
}
