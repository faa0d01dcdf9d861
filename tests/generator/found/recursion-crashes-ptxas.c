// ptxas 12.4 crashes on this recursion unless it writes relocatable code.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep
#include "prelude.h"

#pragma omp begin declare target
uint32_t global2_1150[12] = {3, 1, 4, 1, 5};
#pragma omp end declare target

static uint32_t helper11_1150(uint32_t *out, const uint32_t *in, uint32_t x, int level, int depth) {
  uint32_t result = x;
#pragma omp parallel num_threads(1 + (result - x) % 32) reduction(- : result)
  {
    const uint32_t k12 = QUERY(omp_get_num_threads() <= 32, 1);
    const int n13 = 1 + (int)(k12 % 1);
#pragma omp for collapse(2)
    for (int i14 = 0; i14 < n13; i14++)
    for (size_t i15 = 9223372036854775800u; i15 > (size_t)9223372036854775800u - 1 * 1; i15 -= 1) {
      const uint32_t k16 = (i14) * 1 + (9223372036854775800u - i15) / 1;
      const uint32_t t17 = TINY(x);
      result -= t17;
    }
  }
  out[0] = out[0] * 3 + QUERY(omp_get_team_size(0) + omp_get_ancestor_thread_num(0), 1);
  result = (out[0] * 5 + result);
  if (depth > 0) {
#pragma omp parallel num_threads(3)
#pragma omp single
    result += helper11_1150(out, in, (result / 8 + 91u), level + 1, depth - 1);
  }
  result = result * 3 + result;
  return result;
}

static void program_1150(void) {
  uint32_t *restrict a0 = fill_u32(61);
  uint32_t r1 = next_random();
  uint32_t *restrict a3 = fill_u32(1200);
  int n5 = at_run_time(8);
  int n7 = at_run_time(32);
#pragma omp target teams distribute parallel for map(tofrom : r1) num_teams(2) thread_limit(n7) collapse(2) schedule(guided, 1) reduction(^ : a3[0 : 3]) reduction(& : r1)
  for (int i4 = 0; i4 < 5; i4++)
  for (long i6 = -4294967300; i6 <= (long)-4294967300 + 3 * n5 - 1; i6 += 3) {
    const uint32_t k8 = (i4) * 8 + (i6 - -4294967300) / 3;
    const uint32_t t9 = to_u32((k8 / 8 + global2_1150[2]));
    (a3 + 0)[k8 % 3] ^= t9;
    uint32_t v10 = (k8 * 5 + global2_1150[k8 % 12]);
    const uint32_t k18 = helper11_1150(&v10, a0, (a0[v10 % 61] / 8 + v10), 1, (int)(global2_1150[2] % 3));
    const uint32_t t19 = ~((int64_t)RARELY(v10) << (v10) % 20);
    r1 &= t19;
    const uint32_t t20 = ~((int64_t)RARELY(k18) << (k18) % 20);
    r1 &= t20;
  }
  show_u32("a0", a0, 61);
  show_u32("r1", &r1, 1);
  show_u32("global2_1150", global2_1150, 12);
  show_u32("a3", a3, 1200);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{1150, program_1150}, {0}};
  return run_programs(programs, argc, argv);
}
