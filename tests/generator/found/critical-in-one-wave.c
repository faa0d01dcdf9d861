// Lanes of one wave are at different critical sections, and one holds the lock.
// RUN: ARCH=gfx90a matches_sequential
#include "prelude.h"

static void program_4202(void) {
  uint32_t *a0 = fill_u32(61);
  uint8_t r1 = to_u8(next_random());
  int8_t r2 = to_i8(next_random());
  int64_t r3 = to_i64(next_random());
  uint32_t *a4 = fill_u32(1200);
  uint32_t *a5 = fill_u32(40);
  uint32_t *a6 = a5 + at_run_time(1);
  uint32_t *a7 = fill_u32(1200);
  int n11 = at_run_time(9);
  int n20 = at_run_time(3);
  int n26 = at_run_time(4);
  int n28 = at_run_time(32);
  int n31 = at_run_time(4);
#pragma omp target map(tofrom : r1) map(tofrom : r2) map(tofrom : r3)
  {
    a4[1] = a4[1] * 3 + (a7[0] - from_i8(r2));
    const int n8 = 1 + (int)((a6[1] ^ from_u8(r1)) % 31);
#pragma omp parallel for num_threads(1 + (a6[1] * 5 + a6[2]) % 64) schedule(simd : static) reduction(max : r2)
    for (long i9 = 0; i9 < n8; i9++) {
      const uint32_t k10 = i9;
      for (int i12 = 0; i12 < n11; i12++) {
        const uint32_t k13 = i12;
        uint32_t v14_in = (43u / 8 + k10), v14 = v14_in;
        v14 = *(volatile uint32_t *)&a5[k10];
#pragma omp parallel reduction(max : r2)
        {
          const int n15 = 2 + (int)((k10 + v14) % 3);
#pragma omp for
          for (int i16 = 0; i16 < n15; i16++) {
            const uint32_t k17 = i16;
            const uint32_t t18 = ~((int64_t)RARELY((k17 * 5 + from_u8(r1))) << ((k17 * 5 + from_u8(r1))) % 20);
#pragma omp critical
            a5[k10] &= t18;
            const int8_t t19 = to_i8(v14);
            if (t19 > r2) { r2 = t19; }
          }
#pragma omp for nowait
          for (int i21 = 0; i21 < n20; i21++) {
            const uint32_t k22 = i21;
            const int64_t t23 = ~((int64_t)RARELY(k10) << (k10) % 20);
#pragma omp critical
            r3 &= t23;
            const int8_t t24 = to_i8(from_u8(r1));
            if (t24 > r2) { r2 = t24; }
            const uint32_t t25 = to_u32((k13 ^ k10));
#pragma omp critical
            if (t25 > a4[2]) { a4[2] = t25; }
          }
#pragma omp for simd schedule(guided, n28)
          for (int i27 = 0; i27 < n26; i27++) {
            const uint32_t k29 = i27;
            (void)v14;
            (void)(k29 + k10);
          }
          for (int i30 = QUERY(omp_get_thread_num(), 0); i30 < n31; i30 += QUERY(omp_get_num_threads(), 1)) {
            const uint32_t k32 = i30;
            const int8_t t33 = to_i8(k32);
            if (t33 > r2) { r2 = t33; }
            const uint32_t t34 = TINY((k32 + k13));
#pragma omp critical
            a5[k10] -= t34;
            const int64_t t35 = ~((int64_t)RARELY((v14 ^ k32)) << ((v14 ^ k32)) % 20);
#pragma omp critical
            r3 &= t35;
          }
#pragma omp barrier
        }
        const int64_t t36 = ~((int64_t)RARELY(v14) << (v14) % 20);
#pragma omp critical
        r3 &= t36;
      }
    }
    a7[1] = a7[1] * 3 + (a6[1] * 5 + a7[2]);
  }
  show_u32("a0", a0, 61);
  show_u8("r1", &r1, 1);
  show_i8("r2", &r2, 1);
  show_i64("r3", &r3, 1);
  show_u32("a4", a4, 1200);
  show_u32("a5", a5, 40);
  show_u32("a7", a7, 1200);
}

int main(int argc, char **argv) {
  static const Program programs[] = {{4202, program_4202}, {0}};
  return run_programs(programs, argc, argv);
}
