/* A file of each released version opens whole: saving it again gives the same bytes. Never edit a
   version-N.json. */
#include "harness/results/results.h"
#include "tests/analysis/unit.h"

static char *contents(const char *path) {
  char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

TEST(version_1_survives_loading_copying_and_saving) {
  g_autofree char *path = g_build_filename(g_getenv("HERE"), "version-1.json", NULL);
  g_autoptr(Results) results = results_load(path, NULL);
  assert_non_null(results);
  for (guint i = 0; i < results->entries->len; i++) {
    const Entry *entry = results->entries->pdata[i];
    results_add_copy(results, entry, entry->variant);
  }
  const Entry *dot = results_find(results, "dot", "4096", "no-spmdize");
  assert_int_equal(dot->figures.counts.warp_instructions, 9007199254740993);
  assert_true(dot->figures.registers == UNKNOWN);
  assert_true(results_save(results, "again.json", NULL));
  g_autofree char *before = contents(path), *after = contents("again.json");
  assert_string_equal(before, after);
}

TEST(a_message_that_is_not_utf8_is_kept_readable) {
  g_autoptr(Results) results = results_new(SOURCE_SIMULATED);
  results->device = g_strdup("d");
  results->arch = g_strdup("a");
  results_add(results, "k", "1", "all")->message = g_strdup("bad \xff byte");
  assert_true(results_save(results, "bytes.json", NULL));
  g_autoptr(Results) again = results_load("bytes.json", NULL);
  assert_string_equal(results_find(again, "k", "1", "all")->message, "bad \uFFFD byte");
}

TEST(launches_add_up) {
  g_autoptr(Results) results = results_new(SOURCE_SIMULATED);
  Figures *figures = &results_add(results, "k", "1", "all")->figures;
  for (int blocks = 3; blocks > 0; blocks--) {
    json_auto_t *launch =
        json_pack("{s:i, s:i, s:i}", "blocks", blocks, "threads", 32, "barriers", 5);
    figures_add_launch(figures, launch);
  }
  assert_int_equal(figures->counts.barriers, 15);
  assert_int_equal(figures->launches, 3);
  assert_int_equal(figures->blocks, 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(version_1_survives_loading_copying_and_saving),
      cmocka_unit_test(a_message_that_is_not_utf8_is_kept_readable),
      cmocka_unit_test(launches_add_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
