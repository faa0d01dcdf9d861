/* How often `compare` raises a false alarm, and how often it catches a slowdown, on seeded samples
   with 2% noise. It prints the rates that docs/tracking.md gives. */
#include "harness/analysis/commands.h"
#include "harness/analysis/comparison.h"
#include "tests/analysis/synthetic.h"
#include "tests/analysis/unit.h"

static const Recipe suite = {SOURCE_HARDWARE, .kernels = 27, .samples = 20, "all", .noise = 0.02};

/* The share of trials that fail the gate; with a slowdown, the slowed kernel must be the cause. */
static double failure_rate(const char *what, Recipe recipe, double threshold, unsigned trials) {
  g_autoptr(GRand) random = g_rand_new_with_seed(trials);
  Recipe unchanged = recipe;
  unchanged.slowdown = 0;
  unsigned failed = 0;
  for (unsigned trial = 0; trial < trials; trial++) {
    g_autoptr(Results) old = synthetic_results(unchanged, random);
    g_autoptr(Results) new = synthetic_results(recipe, random);
    g_autoptr(GArray) rows = compare_results(old, new, threshold, NULL);
    const Entry *slowed = results_find(new, "kernel_00", "1000", "all");
    bool blamed = recipe.slowdown == 0;
    for (guint i = 0; i < rows->len; i++) {
      const Difference *row = &g_array_index(rows, Difference, i);
      blamed |= row->entry == slowed && row->verdict == VERDICT_WORSE;
    }
    failed += blamed && comparison_status(rows, false) == EXIT_REGRESSION;
  }
  print_message("%s: %u of %u fail\n", what, failed, trials);
  return (double)failed / trials;
}

TEST(an_unchanged_suite_passes) {
  assert_true(failure_rate("unchanged", suite, default_threshold(SOURCE_HARDWARE), 1000) < 0.01);
}

/* Noise far above the threshold leaves the rank test and its correction to work alone. */
TEST(an_unchanged_suite_passes_on_a_very_noisy_device) {
  Recipe recipe = suite;
  recipe.noise = 0.3;
  assert_true(failure_rate("unchanged, 30% noise", recipe, default_threshold(SOURCE_HARDWARE),
                           1000) < 0.01);
}

TEST(a_slowdown_of_5_percent_is_caught) {
  Recipe recipe = suite;
  recipe.slowdown = 0.05;
  assert_true(failure_rate("5% slower", recipe, default_threshold(SOURCE_HARDWARE), 1000) >= 0.95);
  recipe.variants = NULL;
  assert_true(failure_rate("5% slower, among 23 variants", recipe,
                           default_threshold(SOURCE_HARDWARE), 100) >= 0.95);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_unchanged_suite_passes),
      cmocka_unit_test(an_unchanged_suite_passes_on_a_very_noisy_device),
      cmocka_unit_test(a_slowdown_of_5_percent_is_caught),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
