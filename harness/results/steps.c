/* Steps in a series. An exact series steps wherever a value differs enough from the one before.
   A noisy one is fitted with flat pieces, in logarithms, by least squares with a price on each
   piece; a running median of three first takes out lone outliers and leaves steps as they are. */
#include "harness/results/statistics.h"

#include <math.h>

static double at(const GArray *series, guint i) { return g_array_index(series, double, i); }

static double log_at(const GArray *series, guint i) { return log(fmax(at(series, i), 1)); }

static double smoothed(const GArray *series, guint i) {
  if (i == 0 || i + 1 == series->len)
    return log_at(series, i);
  double a = log_at(series, i - 1), b = log_at(series, i), c = log_at(series, i + 1);
  return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* The standard deviation between runs, from the median jump, which a few steps do not move. A
   short series cannot tell noise from steps, and is taken to be quiet. */
static double noise(const GArray *series, double threshold) {
  if (series->len < 6)
    return threshold / 4;
  g_autoptr(GArray) jumps = g_array_sized_new(false, false, sizeof(double), series->len);
  for (guint i = 1; i < series->len; i++) {
    double jump = fabs(log_at(series, i) - log_at(series, i - 1));
    g_array_append_val(jumps, jump);
  }
  return median_estimate(jumps).value / (0.6745 * G_SQRT2);
}

/* Marks where each piece of the best fit starts. */
static void fit_pieces(const GArray *series, double threshold, bool *starts) {
  guint n = series->len;
  double sigma = fmax(noise(series, threshold), 1e-4), price = 6 * sigma * sigma * log(n + 5);
  g_autofree double *sum = g_new0(double, n + 1), *cost = g_new0(double, n + 1);
  g_autofree guint *start = g_new0(guint, n + 1);
  for (guint end = 1; end <= n; end++) {
    sum[end] = sum[end - 1] + smoothed(series, end - 1) - log_at(series, 0);
    double best = INFINITY;
    for (guint from = 0; from < end; from++) {
      double piece = sum[end] - sum[from], total = cost[from] - piece * piece / (end - from);
      if (total < best) {
        best = total;
        start[end] = from;
      }
    }
    cost[end] = best + price;
  }
  for (guint end = n; end > 0; end = start[end])
    starts[start[end]] = true;
}

static double level(const GArray *series, guint from, guint end) {
  g_autoptr(GArray) piece = g_array_new(false, false, sizeof(double));
  g_array_append_vals(piece, &g_array_index(series, double, from), end - from);
  return median_estimate(piece).value;
}

GArray *find_steps(const GArray *series, bool noisy, double threshold) {
  GArray *steps = g_array_new(false, false, sizeof(Step));
  g_autofree bool *starts = g_new0(bool, series->len + 1);
  if (noisy)
    fit_pieces(series, threshold, starts);
  double before = NAN;
  for (guint from = 0, end = 1; end <= series->len; end++) {
    if (end < series->len && !(noisy ? starts[end] : at(series, end) != at(series, from)))
      continue;
    Step step = {from, before, level(series, from, end)};
    if (step.after > before * (1 + threshold) || before > step.after * (1 + threshold))
      g_array_append_val(steps, step);
    before = step.after;
    from = end;
  }
  return steps;
}
