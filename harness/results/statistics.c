/* Order statistics. */
#include "harness/results/statistics.h"

#include <math.h>

static int by_value(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

/* The largest k for which a fair coin shows fewer than k heads in n throws at most 2.5% of the
   time: the k-th sample from each end then bounds the median. */
static guint interval_rank(guint n) {
  double log_term = -(double)n * G_LN2, tail = exp(log_term);
  guint k = 0;
  for (; tail <= 0.025; k++) {
    log_term += log((double)(n - k) / (k + 1));
    tail += exp(log_term);
  }
  return k;
}

Estimate median_estimate(const GArray *samples) {
  guint n = samples->len;
  if (!n)
    return (Estimate){NAN, 0, INFINITY};
  g_autofree double *sorted = g_memdup2(samples->data, n * sizeof(double));
  qsort(sorted, n, sizeof(double), by_value);
  guint k = interval_rank(n);
  return (Estimate){(sorted[(n - 1) / 2] + sorted[n / 2]) / 2, k ? sorted[k - 1] : 0,
                    k ? sorted[n - k] : INFINITY};
}

double relative_uncertainty(Estimate estimate) {
  double distance = fmax(estimate.value - estimate.low, estimate.high - estimate.value);
  return estimate.value > 0 ? distance / estimate.value : INFINITY;
}
