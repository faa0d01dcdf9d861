// The runtime's barrier, inlined into a region of one thread, names a count that ptxas refuses.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep --lockstep-disable=privatize,spmdize,group-guards
#include "prelude.h"

static void program_3010(void) {
  uint32_t *a0 = fill_u32(61);
  uint32_t *a2 = fill_u32(40);
#pragma omp target teams
  {
    uint32_t v6 = a0[1];
#pragma omp parallel reduction(- : v6)
    {
      if ((43u * 5 + a0[2]) % 4 != 1) {
        const uint32_t k7 = a0[2];
#pragma omp barrier
      }
    }
  }
  show_u32("a0", a0, 61);
  show_u32("a2", a2, 40);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{3010, program_3010}, {0}};
  return run_programs(programs, argc, argv);
}
