// The main thread must not free a local that other threads have yet to read.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep 
#include "prelude.h"

static uint32_t helper15_1394(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
  if (depth > 0) {
#pragma omp parallel num_threads(3)
#pragma omp single
    result += helper15_1394(out, in, in[1], level + 1, depth - 1);
  }
  return result;
}

static uint32_t helper9_1394(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
  for (long i13 = 2147483600; i13 < (long)2147483600 + 7 * 2; i13 += 7) {
    const uint32_t k19 = helper15_1394(&result, out, (result + 43u), level + 0, 2);
  }
  if (depth > 0) {
    result += helper9_1394(out, in, (result ^ in[result % 4]), level + 0, depth - 1);
  }
  return result;
}

static void program_1394(void) {
  uint32_t *a2 = fill_u32(6);
  int n4 = at_run_time(3);
#pragma omp target teams distribute collapse(2)
  for (int i5 = -40; i5 < (int)-40 + 1 * n4; i5 += 1)
  for (unsigned i6 = 2147483600u; i6 < (unsigned)2147483600u + 7 * 1; i6 += 7) {
    const uint32_t k7 = ((i5 - -40) / 1) * 1 + (i6 - 2147483600u) / 7;
    uint32_t v8[8] = {a2[0]};
    const uint32_t k20 = helper9_1394(v8, v8, v8[1], 0, (int)(k7 % 3));
  }
  show_u32("a2", a2, 6);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{1394, program_1394}, {0}};
  return run_programs(programs, argc, argv);
}
