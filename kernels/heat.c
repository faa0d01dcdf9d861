/* A step of the heat equation on a square plate, written with a collapsed `teams loop`. */
#include "kernel.h"

/* Both grids have a border of one cell, which stays fixed. */
static void step(int n, double rate, const double *restrict u, double *restrict next) {
  int pitch = n + 2;
#pragma omp target teams loop collapse(2)
  for (int y = 1; y <= n; y++)
    for (int x = 1; x <= n; x++) {
      int i = y * pitch + x;
      next[i] = (1 - 4 * rate) * u[i] + rate * (u[i - 1] + u[i + 1] + u[i - pitch] + u[i + pitch]);
    }
}

KERNEL(.small = 250, .large = 6000) {
  int n = (int)size, pitch = n + 2;
  long cells = (size + 2) * (size + 2);
  double *u = INPUT(double, cells), *next = OUTPUT(double, cells), rate = random_unit() / 4;
  Extent blocks = {(unsigned)blocks_for(n, 32), (unsigned)blocks_for(n, 8), 1};
  while (measuring(2 * cells * sizeof(double)))
    if (twin())
      twin_launch("heat", blocks, (Extent){32, 8, 1}, 0,
                  (void *[]){&n, &rate, on_device(u), on_device(next)});
    else
      step(n, rate, u, next);
  for (int y = 1; y <= n; y++)
    for (int i = y * pitch + 1; i <= y * pitch + n; i++)
      next[i] = u[i] + rate * (u[i - 1] + u[i + 1] + u[i - pitch] + u[i + pitch] - 4 * u[i]);
}
