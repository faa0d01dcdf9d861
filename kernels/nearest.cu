/* The twin of nearest.c: a warp a query. Distance and site are packed into one key, so that a
   minimum finds both. */
#include "twin.h"

typedef unsigned long long Key;

TWIN nearest(int n, int count, const int2 *__restrict__ queries, const int2 *__restrict__ sites,
             int *__restrict__ nearest) {
  int q = grid_warp();
  if (q >= n)
    return;
  int2 query = queries[q];
  unsigned least = ~0u, best = 0;
  for (int site = lane(); site < count; site += WARP) {
    int dx = query.x - sites[site].x, dy = query.y - sites[site].y;
    unsigned distance = dx * dx + dy * dy;
    if (distance < least) {
      least = distance;
      best = site;
    }
  }
  Key key = warp_reduce(Key(least) << 32 | best, [](Key a, Key b) { return a < b ? a : b; });
  if (lane() == 0)
    nearest[q] = int(key);
}
