// A kernel that names a function's address, or a table of them, keeps to 256 threads. With more,
// ptxas may refuse it for the registers of a function that it never calls.
// RUN: passes
// RUN: counts '[.launches[].threads] | .[0] == 256 and .[1] == 256 and .[2] > 256'
#include "check.h"

enum { N = 1 << 16 };

#pragma omp begin declare target
static void clear(double *x) { *x = 0; }
void (*table[])(double *) = {clear, NULL};
void (*chosen)(double *);
#pragma omp end declare target

int main(void) {
  static int hits[N];
  int n = at_run_time(N), which = at_run_time(0);
#pragma omp target parallel for map(hits)
  for (int i = 0; i < n; i++)
    hits[i] += chosen != clear;
#pragma omp target parallel for map(hits)
  for (int i = 0; i < n; i++)
    hits[i] += table[which] != NULL;
#pragma omp target parallel for map(hits)
  for (int i = 0; i < n; i++)
    hits[i]++;
  for (int i = 0; i < n; i++)
    EXPECT(hits[i] == 3);
  return verdict();
}
