// Regions with only some of the team's threads: their barriers, reductions and dynamic loops wait
// for those threads alone, and a false `if` runs the region once.
// RUN: passes
// RUN: passes --lockstep-disable=privatize
// RUN: passes --lockstep-disable=privatize,lower-worksharing,lower-reductions,fold-runtime
// RUN: ARCH=gfx90a passes
#include "check.h"

enum { N = 150 };

int main(void) {
  static const int sizes[] = {1, 5, 32, 33, 70, 128};
  for (unsigned k = 0; k < sizeof sizes / sizeof *sizes; k++) {
    int size = sizes[k], a[N], sum = 0, got = 0, runs = 0;
#pragma omp target map(a, sum, got, runs)
    {
#pragma omp parallel num_threads(size)
      {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < N; i++)
          a[i] = i;
#pragma omp for reduction(+ : sum)
        for (int i = 0; i < N; i++)
          sum += a[N - 1 - i];
#pragma omp single
        got = omp_get_num_threads();
      }
#pragma omp parallel if (size < 0)
      runs += 1 + omp_in_parallel();
    }
    EXPECT(sum == N * (N - 1) / 2 && got == size && runs == 1);
  }
  return verdict();
}
