/* The minimum, maximum and sum of a field: one loop with three reductions of two widths. */
#include "kernel.h"
#include "reduction.h"

#include <float.h>

typedef struct {
  double sum;
  float least, greatest;
} Summary;

static Summary summarize(int n, const float *field) {
  float least = FLT_MAX, greatest = -FLT_MAX;
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(min : least) reduction(max : greatest)  \
    reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    float value = field[i];
    if (value < least)
      least = value;
    if (value > greatest)
      greatest = value;
    sum += value;
  }
  return (Summary){sum, least, greatest};
}

KERNEL(.small = 1 << 14, .large = 1 << 27) {
  int n = (int)size;
  float *field = INPUT(float, n);
  for (int i = 0; i < n; i++)
    field[i] = 300 * field[i] - 100;
  Summary *partial = SCRATCH(Summary, reduction_blocks(n)), got = {0};
  unsigned *finished = SCRATCH(unsigned, 1);
  while (measuring(size * sizeof(float)))
    if (twin()) {
      LAUNCH("extrema", reduction_blocks(n), REDUCTION_THREADS, &n, on_device(field),
             on_device(partial), on_device(finished));
      twin_read(&got, partial, sizeof got);
    } else
      got = summarize(n, field);
  Summary want = {0, field[0], field[0]};
  for (int i = 0; i < n; i++) {
    want.least = field[i] < want.least ? field[i] : want.least;
    want.greatest = field[i] > want.greatest ? field[i] : want.greatest;
    want.sum += field[i];
  }
  EXPECT(got.least, want.least);
  EXPECT(got.greatest, want.greatest);
  EXPECT(got.sum, want.sum);
}
