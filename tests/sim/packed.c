// A stock AMD link gathers shared variables into structs. A function that several kernels call then
// finds one through a table, by its kernel's number.
// RUN: ARCH=gfx90a omp_cc --lockstep-optimizer=llvm --lockstep-device-ir=final.bc "$SELF" -o prog
// RUN: "$LLVM/bin/llvm-dis" final.bc -o final.ll
// RUN: grep -q 'call.*llvm.amdgcn.lds.kernel.id' final.ll
// RUN: lockstep-sim --check ./prog
#include <omp.h>

#pragma omp requires dynamic_allocators

enum { N = 64 };

#define MIRROR(name, type)                                                                         \
  static __attribute__((noinline)) int name(int me) {                                              \
    type tile[N];                                                                                  \
    _Pragma("omp allocate(tile) allocator(omp_pteam_mem_alloc)") tile[me] = (type)me;              \
    _Pragma("omp barrier") return (int)tile[N - 1 - me];                                           \
  }

#pragma omp declare target
MIRROR(by_int, int)
MIRROR(by_long, long)
MIRROR(by_short, short)
#pragma omp end declare target

#define KERNEL(first, second)                                                                      \
  _Pragma("omp target parallel num_threads(N) thread_limit(N) map(sums)")                          \
      sums[omp_get_thread_num()] += first(omp_get_thread_num()) + second(omp_get_thread_num())

int main(void) {
  int sums[N] = {0};
  KERNEL(by_int, by_long);
  KERNEL(by_long, by_short);
  KERNEL(by_short, by_int);
  for (int i = 0; i < N; i++)
    if (sums[i] != 6 * (N - 1 - i))
      return 1;
  return 0;
}
