/* Seeded, invented results for tests. Their device is named "synthetic". */
#pragma once

#include "harness/results/results.h"

typedef struct {
  Source source;
  unsigned kernels, sizes, samples;
  const char *variants; /* separated by commas; NULL for a whole ablation */
  double noise;         /* the samples' standard deviation, as a fraction */
  double slowdown;      /* of the first kernel under `all`, as a fraction */
} Recipe;

/* The true figures depend on the recipe alone, and the noise on `random`. */
Results *synthetic_results(Recipe recipe, GRand *random);

double normal_deviate(GRand *random);
