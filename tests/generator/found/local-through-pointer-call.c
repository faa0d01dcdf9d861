// Clang leaves an array on the main thread's stack, and a call through a pointer hands it to a region.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep --lockstep-disable=specialize 
#include "prelude.h"

static __attribute__((noinline)) uint32_t helper9_300820(uint32_t *restrict out, const uint32_t *restrict in, uint32_t x, int level, int depth) {
  uint32_t result = x;
  const int n10 = 1 + (int)(result % 1);
#pragma omp parallel for ordered
  for (int i11 = 0; i11 < n10; i11++) {
    const uint32_t k12 = i11;
    uint32_t *restrict s13 = (out + k12 * 8);
    s13[k12 % 8] = s13[k12 % 8] * 3 + (k12 * 5 + x);
  }
  return result;
}

static uint32_t helper17_300820(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
  return result;
}

#pragma omp begin declare target
uint32_t (*table18_300820[])(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) = {helper9_300820, helper17_300820};
#pragma omp end declare target

static void program_300820(void) {
  uint32_t *a3 = fill_u32(4800);
  int n4 = at_run_time(64);
#pragma omp target teams loop
  for (uint64_t i5 = 5000000000u; i5 >= (uint64_t)5000000000u - 1 * n4 + 1; i5 -= 1) {
    const uint32_t k7 = (5000000000u - i5) / 1;
    uint32_t v8[8] = {k7};
    const uint32_t k19 = table18_300820[k7 % 2](v8, (a3 + k7 * 75), (68u ^ v8[2]), 0, 2);
  }
  show_u32("a3", a3, 4800);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{300820, program_300820}, {0}};
  return run_programs(programs, argc, argv);
}
