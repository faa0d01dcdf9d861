/* Order statistics and the rank test. */
#include "harness/results/statistics.h"

#include <math.h>

static int by_value(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double *sorted_copy(const GArray *samples) {
  double *sorted = g_memdup2(samples->data, samples->len * sizeof(double));
  qsort(sorted, samples->len, sizeof(double), by_value);
  return sorted;
}

/* The largest k for which a fair coin shows fewer than k heads in n throws at most 2.5% of the
   time: the k-th sample from each end then bounds the median. */
static guint median_rank(guint n) {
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
  g_autofree double *sorted = sorted_copy(samples);
  guint k = median_rank(n);
  return (Estimate){(sorted[(n - 1) / 2] + sorted[n / 2]) / 2, k ? sorted[k - 1] : 0,
                    k ? sorted[n - k] : INFINITY};
}

double relative_uncertainty(Estimate estimate) {
  double distance = fmax(estimate.value - estimate.low, estimate.high - estimate.value);
  return estimate.value > 0 ? distance / estimate.value : INFINITY;
}

/* Two sorted samples, whose n × m ratios are never written out. */
typedef struct {
  const double *a, *b;
  size_t n, m;
} Pairs;

/* A timer may report 0 for a very short kernel; a nanosecond is below any timer's resolution. */
static double pair_ratio(const Pairs *pairs, size_t i, size_t j) {
  return fmax(pairs->a[i], 1) / fmax(pairs->b[j], 1);
}

/* The k-th smallest ratio, counting from 1, by bisection. Each probe walks both samples once, and
   moves a bound onto a ratio that exists, so the result is exact. */
static double kth_ratio(const Pairs *pairs, size_t k) {
  double low = pair_ratio(pairs, 0, pairs->m - 1), high = pair_ratio(pairs, pairs->n - 1, 0);
  while (low < high) {
    double probe = fmin((low + high) / 2, nextafter(high, 0)), below = low, above = high;
    size_t at_most = 0;
    for (size_t i = 0, j = 0; i < pairs->n; i++) {
      while (j < pairs->m && pair_ratio(pairs, i, j) > probe)
        j++;
      at_most += pairs->m - j;
      if (j < pairs->m)
        below = fmax(below, pair_ratio(pairs, i, j));
      if (j > 0)
        above = fmin(above, pair_ratio(pairs, i, j - 1));
    }
    if (at_most >= k)
      high = below;
    else
      low = above;
  }
  return low;
}

/* The number of orderings with U = u is the coefficient of q^u in the product over i = 1..n of
   (1 - q^(m+i)) / (1 - q^i). */
static size_t exact_pair_rank(size_t n, size_t m, double tail) {
  size_t half = n * m / 2;
  g_autofree double *ways = g_new0(double, half + 1);
  double total = ways[0] = 1;
  for (size_t i = 1; i <= n; i++) {
    for (size_t u = half; u >= m + i; u--)
      ways[u] -= ways[u - m - i];
    for (size_t u = i; u <= half; u++)
      ways[u] += ways[u - i];
    total *= (double)(m + i) / (double)i;
  }
  size_t k = 0;
  for (double sum = 0; k <= half && (sum += ways[k]) <= tail * total;)
    k++;
  return k;
}

/* The z above which a standard normal variable lies with probability `tail`. */
static double normal_quantile(double tail) {
  double low = 0, high = 40;
  while (high - low > 1e-9) {
    double z = (low + high) / 2;
    *(erfc(z / G_SQRT2) / 2 > tail ? &low : &high) = z;
  }
  return high;
}

/* The largest k for which U < k has a probability of at most `tail` when nothing has changed. */
static size_t pair_rank(size_t n, size_t m, double tail) {
  if (n * m <= 2500)
    return exact_pair_rank(MIN(n, m), MAX(n, m), tail);
  double pairs = (double)(n * m);
  return (size_t)fmax(0, pairs / 2 + 0.5 -
                             normal_quantile(tail) * sqrt(pairs * (double)(n + m + 1) / 12));
}

Estimate ratio_estimate(const GArray *a, const GArray *b, double alpha) {
  if (!a->len || !b->len)
    return (Estimate){NAN, 0, INFINITY};
  g_autofree double *sorted_a = sorted_copy(a), *sorted_b = sorted_copy(b);
  Pairs pairs = {sorted_a, sorted_b, a->len, b->len};
  size_t count = pairs.n * pairs.m, k = pair_rank(pairs.n, pairs.m, alpha / 2);
  return (Estimate){sqrt(kth_ratio(&pairs, (count + 1) / 2) * kth_ratio(&pairs, count / 2 + 1)),
                    k ? kth_ratio(&pairs, k) : 0, k ? kth_ratio(&pairs, count + 1 - k) : INFINITY};
}
