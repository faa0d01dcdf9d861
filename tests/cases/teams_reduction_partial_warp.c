/* Cross-team reductions of mixed widths and operators, with teams smaller than
   a warp or ending in a partial warp, and more teams than threads per team. */
#include <stdio.h>

enum { N = 1777 };

int main(void) {
  static const int shape[][2] = {{1, 3}, {40, 1}, {45, 7}, {70, 19}, {6, 37}, {3, 96}};
  int v[N], want_low = 1 << 30;
  long long want_energy = 0;
  unsigned want_product = 3;
  for (int i = 0; i < N; i++) {
    v[i] = 50 + (i * 389 + 211) % 1009;
    want_energy += (long long)v[i] * v[i] * i;
    want_product *= 2u * (unsigned)v[i] + 1u;
    if (v[i] < want_low)
      want_low = v[i];
  }

  int bad = 0;
  for (unsigned k = 0; k < sizeof shape / sizeof *shape; k++) {
    int teams = shape[k][0], threads = shape[k][1], low = 1 << 30;
    long long energy = 0;
    unsigned product = 3;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(threads)            \
    map(to : v) map(tofrom : energy, product, low) reduction(+ : energy) reduction(* : product)    \
    reduction(min : low)
    for (int i = 0; i < N; i++) {
      energy += (long long)v[i] * v[i] * i;
      product *= 2u * (unsigned)v[i] + 1u;
      if (v[i] < low)
        low = v[i];
    }
    bad |= energy != want_energy || product != want_product || low != want_low;
  }
  puts(bad ? "FAIL" : "PASS");
  return bad;
}
