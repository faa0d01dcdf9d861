/* The statistics against published tables, against brute force, and on seeded noise. */
#include "harness/results/statistics.h"
#include "tests/analysis/synthetic.h"
#include "tests/analysis/unit.h"

static GArray *new_samples(void) { return g_array_new(false, false, sizeof(double)); }

static void add(GArray *samples, double value) { g_array_append_val(samples, value); }

static GArray *noisy(GRand *random, unsigned count, double centre, double noise) {
  GArray *samples = new_samples();
  while (samples->len < count)
    add(samples, centre * exp(noise * normal_deviate(random)));
  return samples;
}

TEST(median_has_the_ranks_of_the_sign_test) {
  static const struct {
    unsigned count;
    double low, high;
  } table[] = {{5, 0, INFINITY}, {6, 1, 6},     {10, 2, 9},
               {20, 6, 15},      {100, 40, 61}, {2000, 956, 1045}};
  for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
    g_autoptr(GArray) samples = new_samples();
    for (unsigned value = table[i].count; value > 0; value--)
      add(samples, value);
    Estimate median = median_estimate(samples);
    assert_true(median.value == (table[i].count + 1) / 2.0);
    assert_true(median.low == table[i].low && median.high == table[i].high);
  }
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* `critical` is the largest U that Mann and Whitney's two-sided test rejects; -1 if none. */
TEST(ratio_matches_brute_force_and_the_tables_of_u) {
  static const struct {
    unsigned n, m;
    double alpha;
    int critical;
  } table[] = {{3, 3, 0.05, -1},   {4, 4, 0.05, 0},     {5, 5, 0.05, 2},   {10, 10, 0.05, 23},
               {10, 10, 0.01, 16}, {20, 20, 0.05, 127}, {20, 8, 0.05, 41}, {20, 20, 0.01, 105}};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (unsigned round = 0; round < 50 * G_N_ELEMENTS(table); round++) {
    size_t row = round % G_N_ELEMENTS(table), count = table[row].n * table[row].m;
    g_autoptr(GArray) a = new_samples(), b = new_samples(), ratios = new_samples();
    int range = round % 3 ? 1000000 : 4; /* many ties */
    for (unsigned i = 0; i < table[row].n + table[row].m; i++)
      add(i < table[row].n ? a : b, 100 + g_rand_int_range(random, 0, range));
    for (size_t i = 0; i < count; i++)
      add(ratios, g_array_index(a, double, i % a->len) / g_array_index(b, double, i / a->len));
    g_array_sort(ratios, ascending);
    const double *sorted = (double *)ratios->data;
    Estimate found = ratio_estimate(a, b, table[row].alpha);
    int u = table[row].critical;
    assert_near(found.value, sqrt(sorted[(count - 1) / 2] * sorted[count / 2]), 1e-12);
    assert_true(found.low == (u < 0 ? 0 : sorted[u]));
    assert_true(found.high == (u < 0 ? INFINITY : sorted[count - 1 - u]));
  }
}

/* 50 samples are the most that get the exact distribution, and 51 the fewest that do not. */
TEST(ratio_interval_covers_the_truth) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (unsigned count = 50; count <= 51; count++) {
    unsigned covered = 0;
    for (unsigned round = 0; round < 2000; round++) {
      g_autoptr(GArray) a = noisy(random, count, 1500, 0.1), b = noisy(random, count, 1000, 0.1);
      Estimate ratio = ratio_estimate(a, b, 0.05);
      covered += ratio.low <= 1.5 && 1.5 <= ratio.high;
    }
    assert_in_range(covered, 1870, 1930);
  }
}

static void scale(GArray *series, unsigned from, unsigned end, double factor) {
  for (unsigned i = from; i < end; i++)
    g_array_index(series, double, i) *= factor;
}

static void assert_steps(const GArray *series, bool is_noisy, const char *expected) {
  g_autoptr(GArray) steps = find_steps(series, is_noisy, 0.03);
  g_autoptr(GString) found = g_string_new(NULL);
  for (guint i = 0; i < steps->len; i++) {
    Step step = g_array_index(steps, Step, i);
    g_string_append_printf(found, "%u%c", step.at, step.after > step.before ? '+' : '-');
  }
  assert_string_equal(found->str, expected);
}

TEST(exact_series_steps_at_each_change_above_the_threshold) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(GArray) series = noisy(random, 10, 1000, 0), empty = new_samples();
  scale(series, 2, 10, 1.02);
  scale(series, 5, 6, 2);
  scale(series, 9, 10, 0.9);
  assert_steps(series, false, "5+6-9-");
  assert_steps(empty, false, "");
  assert_steps(empty, true, "");
}

TEST(noisy_series_shows_steps_and_not_outliers) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (unsigned round = 0; round < 20; round++) {
    g_autoptr(GArray) series = noisy(random, 500, 1e5, 0.005);
    scale(series, 40, 41, 3);
    assert_steps(series, true, "");
    scale(series, 100, 104, 1.1);
    scale(series, 300, 500, 0.9);
    assert_steps(series, true, "100+104-300-");
    g_autoptr(GArray) rough = noisy(random, 500, 1e5, 0.05);
    assert_steps(rough, true, "");
  }
  g_autoptr(GArray) pair = noisy(random, 2, 1e5, 0.002);
  assert_steps(pair, true, "");
  scale(pair, 1, 2, 1.05);
  assert_steps(pair, true, "1+");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(median_has_the_ranks_of_the_sign_test),
      cmocka_unit_test(ratio_matches_brute_force_and_the_tables_of_u),
      cmocka_unit_test(ratio_interval_covers_the_truth),
      cmocka_unit_test(exact_series_steps_at_each_change_above_the_threshold),
      cmocka_unit_test(noisy_series_shows_steps_and_not_outliers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
