/* A histogram of bytes: each team counts in a local array, in one region with three loops and a
   launch shape that the program sets. */
#include "kernel.h"

#include <omp.h>
#include <stdint.h>

enum { BINS = 256, THREADS = 256 };

static void histogram(int n, int teams, const uint8_t *bytes, unsigned *counts) {
#pragma omp target teams num_teams(teams) thread_limit(THREADS)
  {
    unsigned local[BINS];
    int share = (n + omp_get_num_teams() - 1) / omp_get_num_teams();
    int first = omp_get_team_num() * share, end = first + share < n ? first + share : n;
#pragma omp parallel
    {
#pragma omp for
      for (int bin = 0; bin < BINS; bin++)
        local[bin] = 0;
#pragma omp for
      for (int i = first; i < end; i++) {
#pragma omp atomic update
        local[bytes[i]]++;
      }
#pragma omp for nowait
      for (int bin = 0; bin < BINS; bin++) {
#pragma omp atomic update
        counts[bin] += local[bin];
      }
    }
  }
}

KERNEL(.small = 1 << 18, .large = 1 << 29) {
  int n = (int)size, teams = n < 1 << 21 ? (int)blocks_for(n, 8 * THREADS) : 1024;
  uint8_t *bytes = INPUT(uint8_t, n);
  for (int i = 0; i < n; i++)
    bytes[i] = (uint8_t)random_below(BINS);
  unsigned *counts = OUTPUT(unsigned, BINS);
  while (measuring(size))
    if (twin())
      LAUNCH("histogram", teams, THREADS, &n, on_device(bytes), on_device(counts));
    else
      histogram(n, teams, bytes, counts);
  for (int i = 0; i < n; i++)
    counts[bytes[i]]++;
}
