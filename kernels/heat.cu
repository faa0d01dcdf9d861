/* The twin of heat.c: a thread a cell, in a two-dimensional grid, which needs no division. */
#include "twin.h"

TWIN heat(int n, double rate, const double *__restrict__ u, double *__restrict__ next) {
  int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
  int pitch = n + 2, i = y * pitch + x;
  if (x <= n && y <= n)
    next[i] = (1 - 4 * rate) * u[i] + rate * (u[i - 1] + u[i + 1] + u[i - pitch] + u[i + pitch]);
}
