/* Lengths of Collatz sequences: iterations of uneven cost, under an inner dynamic schedule. */
#include "kernel.h"

#include <stdint.h>

/* The steps until the sequence first falls below its start. */
static int stopping_time(uint64_t start) {
  int steps = 0;
  for (uint64_t x = start; x >= start; steps++)
    x = x % 2 ? (3 * x + 1) / 2 : x / 2;
  return steps;
}

static void survey(int ranges, int width, const uint64_t *first, int *steps) {
#pragma omp target teams distribute
  for (int r = 0; r < ranges; r++) {
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < width; i++)
      steps[(long)r * width + i] = stopping_time(first[r] + 2 * i);
  }
}

KERNEL(.small = 200, .large = 1 << 16) {
  int ranges = (int)size, width = (int)at_run_time(300), *steps = OUTPUT(int, size *width);
  uint64_t *first = INPUT(uint64_t, ranges);
  for (int r = 0; r < ranges; r++)
    first[r] = 3 + 2 * random_below(1 << 28);
  while (measuring(0))
    if (twin())
      LAUNCH("collatz", ranges, 128, &width, on_device(first), on_device(steps));
    else
      survey(ranges, width, first, steps);
  for (int r = 0; r < ranges; r++)
    for (int i = 0; i < width; i++)
      *steps++ = stopping_time(first[r] + 2 * i);
}
