/* Cross-section lookups in the manner of XSBench: a binary search and an interpolation for each
   nuclide of a material, passed between helpers in local arrays. */
#include "kernel.h"

enum { CHANNELS = 5, NUCLIDES = 68, MATERIALS = 12 };

typedef struct {
  double energy, section[CHANNELS];
} Point;

static void nuclide_sections(const Point *grid, int points, double energy, double *sections) {
  int low = 0, high = points - 1;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (grid[middle].energy > energy)
      high = middle;
    else
      low = middle;
  }
  double f = (energy - grid[low].energy) / (grid[high].energy - grid[low].energy);
  for (int c = 0; c < CHANNELS; c++)
    sections[c] = grid[low].section[c] + f * (grid[high].section[c] - grid[low].section[c]);
}

/* The share of absorption in the total, for the mixture in entries `first` up to `end`. */
static double absorption(const Point *grids, int points, const int *nuclide, const double *density,
                         int first, int end, double energy) {
  double macro[CHANNELS] = {0}, total = 0;
  for (int k = first; k < end; k++) {
    double micro[CHANNELS];
    nuclide_sections(grids + (long)nuclide[k] * points, points, energy, micro);
    for (int c = 0; c < CHANNELS; c++)
      macro[c] += density[k] * micro[c];
  }
  for (int c = 0; c < CHANNELS; c++)
    total += macro[c];
  return macro[2] / total;
}

KERNEL(.small = 4096, .large = 1 << 21) {
  int n = (int)size, points = (int)at_run_time(size < 100000 ? 1000 : 11303);
  Point *grids = (Point *)INPUT(double, (1L + CHANNELS) * NUCLIDES * points);
  for (int i = 0; i < NUCLIDES * points; i++)
    grids[i].energy = (i % points - 1 + grids[i].energy / 2) / (points - 3);
  int *start = INPUT(int, MATERIALS + 1);
  for (int m = 0; m < MATERIALS; m++)
    start[m + 1] = start[m] + 2 + (int)random_below(7);
  int *nuclide = INPUT(int, start[MATERIALS]), *material = INPUT(int, n);
  for (int k = 0; k < start[MATERIALS]; k++)
    nuclide[k] = (int)random_below(NUCLIDES);
  for (int i = 0; i < n; i++)
    material[i] = (int)random_below(MATERIALS);
  double *density = INPUT(double, start[MATERIALS]), *energy = INPUT(double, n);
  double *absorbed = OUTPUT(double, n);

  while (measuring(0))
    if (twin())
      LAUNCH("lookup", blocks_for(n, 128), 128, &n, &points, on_device(grids), on_device(start),
             on_device(nuclide), on_device(density), on_device(material), on_device(energy),
             on_device(absorbed));
    else {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        absorbed[i] = absorption(grids, points, nuclide, density, start[material[i]],
                                 start[material[i] + 1], energy[i]);
    }
  for (int i = 0; i < n; i++)
    absorbed[i] = absorption(grids, points, nuclide, density, start[material[i]],
                             start[material[i] + 1], energy[i]);
}
