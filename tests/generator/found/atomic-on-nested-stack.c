// Only -O3 shows that this atomic is on the stack, where the NVPTX back end cannot have it.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep --lockstep-disable=serialize-nested 
#include "prelude.h"

static void program_100532(void) {
  uint32_t *a0 = fill_u32(61);
  double *restrict a1 = fill_f64(4800);
#pragma omp target teams loop
  for (unsigned i3 = 4000000000u; i3 != (unsigned)4000000000u + 1 * 32; i3 += 1) {
    const uint32_t k4 = (i3 - 4000000000u) / 1;
    double *s5 = (a1 + k4 * 150);
    float v6[2];
    for (uint32_t j = 0; j < 2; j++) v6[j] = to_f32((a0[k4 % 61] - k4) + j * 7);
    const int n7 = 0 + (int)((from_f64(s5[k4 % 150]) ^ from_f32(v6[k4 % 2])) % 3);
    const int n9 = 0 + (int)((from_f64(s5[0]) * 5 + k4) % 76);
#pragma omp parallel for collapse(2)
    for (int i8 = 1; i8 < (int)1 + 3 * n7; i8 += 3)
    for (int i10 = 0; i10 < n9; i10++) {
      const uint32_t k11 = ((i8 - 1) / 3) * 75 + i10;
      const float t17 = ((40u ^ k11)) % 3 ? 1 : -1;
#pragma omp atomic
      v6[1] *= t17;
    }
  }
  show_u32("a0", a0, 61);
  show_f64("a1", a1, 4800);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{100532, program_100532}, {0}};
  return run_programs(programs, argc, argv);
}
