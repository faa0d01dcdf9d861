// `restrict` on a helper's parameters spares barriers within one call, and only there.
// RUN: passes
// RUN: counts '[.launches[].barriers] | .[0] == 0 and .[1] == 1 and .[2] == 1'
// RUN: passes -g
// RUN: ARCH=gfx90a passes
// RUN: passes --lockstep-disable=privatize
// RUN: passes --lockstep-disable=spmdize
#include "check.h"

enum { N = 100 };

#define SCALE_BODY                                                                                 \
  {                                                                                                \
    int factor = in[N - 1];                                                                        \
    _Pragma("omp parallel for") for (int i = 0; i < N; i++) out[i] = factor * i;                   \
  }

static void scale(const int *restrict in, int *out) SCALE_BODY
    static void scale_any(const int *in, int *out) SCALE_BODY

    static int *hand_back(int *restrict a, int *restrict b, int **other) {
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    a[i] = i;
  *other = b;
  return a;
}

/* The value must come through memory, for all that `restrict` says. */
static void pass_on(int *restrict cell, int *restrict out) {
  *cell = 1;
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    if (i == N - 1)
      *cell = 7;
  int seen = *cell;
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    out[i] = seen;
}

int main(void) {
  int *x = calloc(N, sizeof *x), *y = calloc(N, sizeof *y), *also_x = x + at_run_time(0);
  int rounds = at_run_time(3);
  x[N - 1] = 2;
#pragma omp target teams num_teams(1) map(x[ : N], y[ : N])
  scale(x, y);
  EXPECT(y[N - 1] == 2 * (N - 1));
#pragma omp target teams num_teams(1) map(x[ : N])
  scale_any(x, also_x);
  EXPECT(x[1] == 2 && x[N - 1] == 2 * (N - 1));

  x[N - 1] = 1;
#pragma omp target teams num_teams(1) map(x[ : N], y[ : N])
  {
    scale(x, y);
    scale(y, also_x);
  }
  EXPECT(x[1] == N - 1);
  x[N - 1] = 1;
#pragma omp target teams num_teams(1) map(x[ : N], y[ : N])
  for (int round = 0; round < rounds; round++)
    scale(round % 2 ? y : x, round % 2 ? x : y);
  EXPECT(y[1] == (N - 1) * (N - 1));

#pragma omp target teams num_teams(1) map(x[ : N])
  {
    int *b, *a = hand_back(x, also_x, &b);
#pragma omp parallel
    {
    }
    int last = b[N - 1];
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      a[i] = last;
  }
  EXPECT(x[0] == N - 1);
#pragma omp target teams num_teams(1) map(x[ : N], y[ : N])
  pass_on(x, y);
  EXPECT(y[0] == 7 && y[N - 1] == 7);
  return verdict();
}
