// Clang's helper for the runtime's reductions writes past a variable of three bytes.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep --lockstep-disable=specialize,serialize-nested,fold-runtime,lower-reductions,heap-to-stack,privatize,heap-to-shared,spmdize,eliminate-barriers,state-machine,size-launch
#include "prelude.h"

static void program_3069(void) {
  int8_t *restrict a4 = fill_i8(1200);
  int n8 = at_run_time(3);
  int n11 = at_run_time(250);
#pragma omp target teams reduction(| : a4[0 : 3])
  {
    for (int i7 = QUERY(omp_get_team_num(), 0); i7 < n8; i7 += QUERY(omp_get_num_teams(), 1)) {
#pragma omp parallel num_threads(n11) reduction(| : a4[0 : 3])
      {
      }
    }
  }
  show_i8("a4", a4, 1200);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{3069, program_3069}, {0}};
  return run_programs(programs, argc, argv);
}
