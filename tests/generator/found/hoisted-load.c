// -O3 hoists a load of shared memory out of the sections' loop. A value that is never used is no race.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep
#include "prelude.h"

#pragma omp begin declare target
uint32_t global2_378[12] = {3, 1, 4, 1, 5};
#pragma omp end declare target

static uint32_t helper4_378(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
  return result;
}

static void program_378(void) {
  uint32_t *a0 = fill_u32(61);
  uint32_t r1 = next_random();
  uint32_t *restrict a3 = fill_u32(1200);
#pragma omp target map(tofrom : r1)
  {
    const uint32_t k15 = helper4_378(a3, a3, (global2_378[r1 % 12] + global2_378[0]), 0, (int)(a3[2] % 3));
    uint32_t v16_in = global2_378[k15 % 12], v16 = v16_in;
#pragma omp atomic capture
    { v16 = global2_378[2]; global2_378[2] = v16_in; }
    float v17[2] = {to_f32(v16)};
#pragma omp parallel
    {
      struct { uint32_t head; uint32_t tail[4]; } v18 = {(a0[2] * 5 + a0[v16 % 61]), {(v16 / 8 + k15), 5, (k15 ^ v16)}};
      const uint32_t k21 = (a3[2] - v18.head);
#pragma omp barrier
#pragma omp sections
      {
#pragma omp section
        {
        }
#pragma omp section
        {
        }
#pragma omp section
        {
          v17[1] = to_f32(from_f32(v17[1]) * 3 + (k15 ^ k21));
        }
      }
    }
  }
  show_u32("a0", a0, 61);
  show_u32("r1", &r1, 1);
  show_u32("global2_378", global2_378, 12);
  show_u32("a3", a3, 1200);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{378, program_378}, {0}};
  return run_programs(programs, argc, argv);
}
