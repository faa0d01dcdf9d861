/* The twin of lookup.c: a thread a lookup. */
#include "twin.h"

constexpr int CHANNELS = 5;

struct Point {
  double energy, section[CHANNELS];
};

INLINE const Point *point_below(const Point *grid, int points, double energy) {
  int low = 0, high = points - 1;
  while (high - low > 1) {
    int middle = (low + high) >> 1;
    if (grid[middle].energy > energy)
      high = middle;
    else
      low = middle;
  }
  return grid + low;
}

TWIN lookup(int n, int points, const Point *__restrict__ grids, const int *__restrict__ start,
            const int *__restrict__ nuclide, const double *__restrict__ density,
            const int *__restrict__ material, const double *__restrict__ energies,
            double *__restrict__ absorbed) {
  int i = grid_thread();
  if (i >= n)
    return;
  double energy = energies[i], macro[CHANNELS] = {0}, total = 0;
  for (int k = start[material[i]], end = start[material[i] + 1]; k < end; k++) {
    const Point *p = point_below(grids + (long)nuclide[k] * points, points, energy);
    double f = (energy - p[0].energy) / (p[1].energy - p[0].energy);
    for (int c = 0; c < CHANNELS; c++)
      macro[c] += density[k] * (p[0].section[c] + f * (p[1].section[c] - p[0].section[c]));
  }
  for (int c = 0; c < CHANNELS; c++)
    total += macro[c];
  absorbed[i] = macro[2] / total;
}
