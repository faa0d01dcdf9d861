/* Runs a chain of filters, chosen at run time, on each row of an image. The calls go through a
   table of function pointers, and some filters open regions. */
#include "kernel.h"

#include <math.h>

typedef void Filter(int n, float amount, float *row);

#pragma omp begin declare target
static void brighten(int n, float amount, float *row) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    row[i] += amount;
}

static void clip(int n, float amount, float *row) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    row[i] = fminf(row[i], 1 + amount);
}

static void fade_edges(int n, float amount, float *row) {
  row[0] *= amount;
  row[n - 1] *= amount;
}

Filter *registry[] = {brighten, clip, fade_edges};
#pragma omp end declare target

enum { BRIGHTEN, CLIP, FADE_EDGES, STAGES = 4 };

static void apply(int rows, int n, int stages, const int *chain, const float *amount,
                  float *image) {
#pragma omp target teams distribute
  for (int row = 0; row < rows; row++)
    for (int stage = 0; stage < stages; stage++)
      registry[chain[stage]](n, amount[stage], image + (long)row * n);
}

KERNEL(.small = 200, .large = 1 << 16) {
  int rows = (int)size, n = (int)at_run_time(640), stages = (int)at_run_time(STAGES);
  int *chain = INPUT(int, stages);
  for (int stage = 0; stage < stages; stage++)
    chain[stage] = (const int[STAGES]){BRIGHTEN, FADE_EDGES, BRIGHTEN, CLIP}[stage];
  float *amount = INPUT(float, stages), *image = OUTPUT(float, size *n);
  while (measuring(2 * size * n * sizeof(float)))
    if (twin())
      LAUNCH("filters", blocks_for(rows, 4), 128, &rows, &n, &stages, on_device(chain),
             on_device(amount), on_device(image));
    else
      apply(rows, n, stages, chain, amount, image);
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < n; i++, image++) {
      float faded = (*image + amount[0]) * (i == 0 || i == n - 1 ? amount[1] : 1);
      *image = fminf(faded + amount[2], 1 + amount[3]);
    }
}
