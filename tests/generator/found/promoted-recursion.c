// LLVM's argument promotion would load in[0] once for all activations of the helper.
// RUN: ARCH=gfx90a matches_sequential
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep 
#include "prelude.h"

static uint32_t helper5_3984(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
  const int n6 = 3 + (int)(in[0] % 3);
#pragma omp parallel for collapse(2) firstprivate(result)
  for (unsigned i7 = 2147483600u; i7 < (unsigned)2147483600u + 2 * n6; i7 += 2)
  for (int i8 = -40; i8 < (int)-40 + 1 * 1; i8 += 1) {
    const uint32_t k9 = ((i7 - 2147483600u) / 2) * 1 + (i8 - -40) / 1;
    result ^= k9 + 1;
    out[k9] = result;
    result ^= k9 + 1;
  }
  if (depth > 0) {
    result += helper5_3984(out, in, (result * 5 + out[x % 8]), level + 0, depth - 1);
  }
  return result;
}

static void program_3984(void) {
  uint32_t *a1 = fill_u32(1200);
#pragma omp target
  {
    for (unsigned i3 = 2147483600u; i3 < (unsigned)2147483600u + 1 * 3; i3 += 1) {
      const uint32_t k10 = helper5_3984(a1, a1, (57u * 5 + a1[2]), 0, 2);
    }
  }
  show_u32("a1", a1, 1200);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{3984, program_3984}, {0}};
  return run_programs(programs, argc, argv);
}
