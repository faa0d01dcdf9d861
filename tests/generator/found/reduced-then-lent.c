// A reduction updates an array that a recursive callee with a region is given too, so it is shared.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep 
#include "prelude.h"

static __attribute__((noinline)) uint32_t helper13_300888(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
#pragma omp parallel for reduction(blend : out[2 : 3])
  for (long i14 = 0; i14 < 30; i14++) {
  }
  return result;
}

static uint32_t helper20_300888(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
#pragma omp parallel for collapse(3) num_threads(1) ordered
  for (long i21 = 0; i21 < 1; i21++)
  for (int i22 = 0; i22 < 0; i22++)
  for (int i23 = 0; i23 < 1; i23++) {
  }
  if (depth > 0) {
    result += helper20_300888(out, in, result, level + 0, depth - 1);
  }
  return result;
}

static void program_300888(void) {
  uint32_t *a0 = fill_u32(61);
  int n3 = at_run_time(4);
#pragma omp target teams loop
  for (long i4 = 0; i4 < n3; i4++) {
    const uint32_t k5 = i4;
    uint32_t v12[8];
    for (uint32_t j = 0; j < 8; j++) v12[j] = k5 + j * 7;
    const uint32_t k27 = (k5 % 2 ? helper13_300888 : helper20_300888)(v12, v12, a0[k5 % 61], 0, (int)((a0[k5 % 61] + 59u) % 3));
  }
  show_u32("a0", a0, 61);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{300888, program_300888}, {0}};
  return run_programs(programs, argc, argv);
}
