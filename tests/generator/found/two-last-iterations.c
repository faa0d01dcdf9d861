// Under a chunked schedule, LLVM's runtime tells two threads that they have the last iteration.
// RUN: ARCH=sm_90 matches_sequential --lockstep-optimizer=lockstep --lockstep-disable=specialize,lower-worksharing,heap-to-stack,spmdize,nested-parallelism 
#include "prelude.h"

static uint32_t helper17_1699(uint32_t *restrict out, const uint32_t *restrict in, uint32_t x, int level, int depth) {
  uint32_t result = x;
  out[2] = out[2] * 3 + QUERY(level + 0 > 0 || omp_get_num_threads() + omp_get_thread_num() + omp_in_parallel() == 1, 1);
  struct { uint32_t *to; } p18 = {(x * 5 + out[x % 8]) % 2 ? out + 0 : &result};
  result = result * 3 + p18.to[0];
  out[1] = out[1] * 3 + p18.to[0];
  return result;
}

static void program_1699(void) {
  uint32_t *a0 = fill_u32(61);
  _Bool r1 = to_bool(next_random());
  Record r2 = to_record(next_random());
  uint64_t *restrict a3 = fill_u64(1200);
  double *a4 = fill_f64(40);
  uint32_t *a5 = fill_u32(1200);
  uint32_t *a6 = a5 + at_run_time(1);
  int n9 = at_run_time(2);
#pragma omp target map(tofrom : r1) map(tofrom : r2)
  {
    uint32_t v7[2] = {(from_u64(a3[0]) - a6[0])};
    if (v7[1] % 4 != 1) {
#pragma omp parallel for schedule(static, n9) reduction(&& : r1) lastprivate(r2)
      for (uint64_t i8 = 5000000000u; i8 < (uint64_t)5000000000u + 7 * 2; i8 += 7) {
        const uint32_t k10 = (i8 - 5000000000u) / 7;
        uint64_t *restrict s11 = (a3 + k10 * 600);
        r2 = to_record(k10 * 9 + (v7[k10] / 8 + a5[k10]));
        r2 = to_record(from_record(r2) * 3 + (v7[k10] + from_u64(s11[2])));
        const _Bool t12 = !RARELY((from_record(r2) ^ k10));
        r1 = r1 && t12;
      }
      const int n13 = 25 + (int)((6u / 8 + v7[0]) % 26);
#pragma omp parallel for schedule(static) reduction(min : a4[2 : 3]) reduction(|| : r1) reduction(merge : r2)
      for (long i14 = 0; i14 < n13; i14++) {
        const uint32_t k15 = i14;
        uint32_t v16[8] = {(v7[k15 % 2] + a0[2])};
        const uint32_t k19 = helper17_1699(v16, a0, (k15 + a5[k15]), 1, 2);
        const Record t20 = to_record(v16[2]);
        r2 = merge(r2, t20);
        a5[k15] = a5[k15] * 3 + k19;
        const double t21 = to_f64((v16[2] ^ v16[k15 % 8]));
        if (t21 < (a4 + 2)[k19 % 3]) { (a4 + 2)[k19 % 3] = t21; }
        const _Bool t22 = RARELY((k15 + v16[0]));
        r1 = r1 || t22;
      }
    }
#pragma omp parallel for simd reduction(&& : r1) reduction(merge : r2) reduction(- : a4[2 : 3])
    for (long i23 = 2147483600; i23 >= (long)2147483600 - 1 * 1100 + 1; i23 -= 1) {
      const uint32_t k24 = (2147483600 - i23) / 1;
      const Record t25 = to_record((from_u64(a3[0]) + from_u64(a3[1])));
      r2 = merge(r2, t25);
      const _Bool t26 = !RARELY(from_u64(a3[a5[k24] % 1200]));
      r1 = r1 && t26;
      const double t27 = TINY((a0[1] + a0[0]));
      (a4 + 2)[1] -= t27;
    }
    a4[0] = to_f64(from_f64(a4[0]) * 3 + v7[1]);
  }
  show_u32("a0", a0, 61);
  show_bool("r1", &r1, 1);
  show_record("r2", &r2, 1);
  show_u64("a3", a3, 1200);
  show_f64("a4", a4, 40);
  show_u32("a5", a5, 1200);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{1699, program_1699}, {0}};
  return run_programs(programs, argc, argv);
}
