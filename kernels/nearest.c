/* The nearest of a set of sites to each query point: an inner user-defined reduction on a
   struct. */
#include "kernel.h"

#include <limits.h>

typedef struct {
  int x, y;
} Point;

typedef struct {
  int distance, site;
} Match;

static Match closer(Match a, Match b) {
  return b.distance < a.distance || (b.distance == a.distance && b.site < a.site) ? b : a;
}

#pragma omp declare reduction(closest:Match : omp_out = closer(omp_out, omp_in))                   \
    initializer(omp_priv = {INT_MAX, INT_MAX})

static Match match(Point query, const Point *sites, int site) {
  int dx = query.x - sites[site].x, dy = query.y - sites[site].y;
  return (Match){dx * dx + dy * dy, site};
}

static void search(int n, int count, const Point *queries, const Point *sites, int *nearest) {
#pragma omp target teams distribute
  for (int q = 0; q < n; q++) {
    Match best = {INT_MAX, INT_MAX};
#pragma omp parallel for reduction(closest : best)
    for (int site = 0; site < count; site++)
      best = closer(best, match(queries[q], sites, site));
    nearest[q] = best.site;
  }
}

static Point *random_points(int n) {
  Point *points = INPUT(Point, n);
  for (int i = 0; i < n; i++) {
    points[i].x = (int)random_below(30000);
    points[i].y = (int)random_below(30000);
  }
  return points;
}

KERNEL(.small = 160, .large = 1 << 19) {
  int n = (int)size, count = (int)at_run_time(1000), *nearest = OUTPUT(int, n);
  Point *queries = random_points(n), *sites = random_points(count);
  while (measuring(0))
    if (twin())
      LAUNCH("nearest", blocks_for(n, 4), 128, &n, &count, on_device(queries), on_device(sites),
             on_device(nearest));
    else
      search(n, count, queries, sites, nearest);
  for (int q = 0; q < n; q++) {
    Match best = match(queries[q], sites, 0);
    for (int site = 1; site < count; site++)
      best = closer(best, match(queries[q], sites, site));
    nearest[q] = best.site;
  }
}
