// Every form of a parallel loop ends in SPMD mode with no runtime, and runs each iteration once.
// RUN: passes; filecheck <report.txt
// RUN: ARCH=gfx90a passes
// RUN: passes -O0
// CHECK-COUNT-45: -> spmd, no runtime
// CHECK-NOT: kernel
#include "check.h"

enum { N = 333 };
static int n, hits[N], forms;

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define LOOP                                                                                       \
  for (int i = 0; i < n; i++)                                                                      \
    hits[i]++;
#define COMBINED(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__ map(hits)) LOOP
#define SPLIT(...)                                                                                 \
  PRAGMA(omp target map(hits)) PRAGMA(omp teams) PRAGMA(omp distribute parallel for __VA_ARGS__) LOOP
#define ONE_TEAM(...) PRAGMA(omp target parallel for __VA_ARGS__ map(hits)) LOOP
#define ONE_TEAM_SPLIT(...) PRAGMA(omp target parallel map(hits)) PRAGMA(omp for __VA_ARGS__) LOOP

/* Clang names a kernel by its line, and counts those that share one. */
#define ALL_FORMS(...)                                                                             \
  COMBINED(__VA_ARGS__)                                                                            \
  COMBINED(simd __VA_ARGS__)                                                                       \
  SPLIT(__VA_ARGS__) ONE_TEAM(__VA_ARGS__) ONE_TEAM_SPLIT(simd __VA_ARGS__) forms += 5

static void schedules(void) {
  ALL_FORMS();
  ALL_FORMS(schedule(static));
  ALL_FORMS(schedule(static, 1));
  ALL_FORMS(schedule(static, 7));
  ALL_FORMS(schedule(auto));
  ALL_FORMS(schedule(runtime));
  ALL_FORMS(schedule(dynamic));
  ALL_FORMS(schedule(guided));
}

static void clauses(void) {
  int no = at_run_time(0), last = -1, order[N], position = 0;
  COMBINED(if (parallel : no))
  ONE_TEAM(if (parallel : no))
#pragma omp target teams distribute parallel for lastprivate(last) map(hits, last)
  for (int i = 0; i < n; i++)
    last = hits[i]++ * 0 + i;
  EXPECT(last == n - 1);
#pragma omp target parallel for ordered map(hits, order, position)
  for (int i = 0; i < n; i++) {
    hits[i]++;
#pragma omp ordered
    order[position++] = i;
  }
  for (int i = 0; i < n; i++)
    EXPECT(order[i] == i);
#pragma omp target teams map(hits)
  {
#pragma omp distribute parallel for simd schedule(static, 1)
    LOOP int after = n; /* makes Clang emit generic mode */
    (void)after;
  }
  forms += 5;
}

int main(void) {
  n = N;
  schedules();
  clauses();
  for (int i = 0; i < N; i++)
    EXPECT(hits[i] == forms);
  n = 0;
  schedules();
  EXPECT(hits[0] == forms - 40);
  return verdict();
}
