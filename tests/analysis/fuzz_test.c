/* Seeded fuzzing of the code that reads results files, and of lockstep-bench's command lines.
   FUZZ_SCALE multiplies the number of rounds, and FUZZ_SEED is the first seed. A failure leaves
   its input in the test's folder. */
#include "harness/analysis/commands.h"
#include "harness/analysis/comparison.h"
#include "harness/results/document.h"
#include "harness/results/table.h"
#include "tests/analysis/synthetic.h"
#include "tests/analysis/unit.h"

#include <stdio.h>
#include <sys/wait.h>

#define PICK(random, array) (array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))]

static unsigned setting(const char *name) {
  return g_getenv(name) ? (unsigned)strtoul(g_getenv(name), NULL, 10) : 1;
}

static unsigned below(GRand *random, size_t end) {
  return g_rand_int_range(random, 0, (gint32)MAX(end, 1));
}

static void put(const char *path, const char *text, gssize size) {
  remove(path);
  assert_true(g_file_set_contents(path, text, size, NULL));
}

static char *sample_text(const char *name) {
  g_autofree char *path = g_build_filename(g_getenv("HERE"), name, NULL);
  char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return text;
}

static char *valid_text(GRand *random) {
  if (!below(random, 4))
    return sample_text("version-1.json");
  Recipe recipe = {
      below(random, 3), 2, 2, below(random, 8), "none,llvm,all,cuda,no-a,upto-a,llvm-no-b",
      .noise = 0.02};
  g_autoptr(Results) results = synthetic_results(recipe, random);
  char *text = NULL;
  assert_true(results_save(results, "valid.json", NULL));
  assert_true(g_file_get_contents("valid.json", &text, NULL, NULL));
  return text;
}

/* Replaces one value, most often by another of its kind, so that most files still load. */
static void replace_value(GString *text, GRand *random) {
  static const char *const numbers[] = {"0",  "1",   "0.5", "1e-300", "1e18", "4611686018427387904",
                                        "-1", "null"};
  static const char *const strings[] = {"\"\"",
                                        "\"all\"",
                                        "\"llvm\"",
                                        "\"no-\"",
                                        "\"wrong\"",
                                        "\"hardware\"",
                                        "\"simulated\"",
                                        "\"%s%n\"",
                                        "\"\\n\\\"`\\\\\"",
                                        "\"\\ud83d\\ude00\"",
                                        "\"END\"",
                                        "\"NaN\"",
                                        "[]",
                                        "{}",
                                        "null"};
  char *colon = strchr(text->str + below(random, text->len), ':');
  if (!colon)
    return;
  char *value = colon + 1 + strspn(colon + 1, " [");
  if (*value != '{') {
    gssize at = value - text->str;
    const char *other = *value == '"' ? PICK(random, strings) : PICK(random, numbers);
    g_string_insert(g_string_erase(text, at, (gssize)strcspn(value, ",]}\n")), at, other);
  }
}

static void mutate(GString *text, GRand *random) {
  size_t at = below(random, text->len), size = below(random, MIN(200, text->len - at));
  switch (below(random, 16)) {
  case 0:
    text->str[at] = (char)(text->len ? below(random, 256) : 0);
    break;
  case 1:
    g_string_erase(text, (gssize)at, (gssize)size);
    break;
  case 2:
    g_string_insert_len(text, (gssize)below(random, text->len), text->str + at, (gssize)size);
    break;
  case 3:
    g_string_truncate(text, at);
    break;
  default:
    replace_value(text, random);
  }
}

static void put_mutant(const char *path, const char *valid, GRand *random) {
  g_autoptr(GString) text = g_string_new(valid);
  for (size_t count = 1 + below(random, 4); count > 0; count--)
    mutate(text, random);
  put(path, text->str, (gssize)text->len);
}

static char *tables(const Results *results) {
  GString *text = g_string_new(NULL);
  append_results(text, STYLE_TEXT, results);
  append_entries(text, STYLE_MARKDOWN, results);
  assert_true(g_utf8_validate(text->str, (gssize)text->len, NULL));
  return g_string_free(text, false);
}

/* What loads also prints, saves without loss, and is no worse than itself. */
static void check_loaded(const Results *results) {
  assert_true(results_save(results, "saved.json", NULL));
  g_autoptr(Results) again = results_load("saved.json", NULL);
  assert_non_null(again);
  g_autofree char *before = tables(results), *after = tables(again);
  assert_string_equal(before, after);
  g_autoptr(GArray) rows = compare_results(results, again, 0, NULL);
  for (guint i = 0; rows && i < rows->len; i++)
    assert_int_not_equal(g_array_index(rows, Difference, i).verdict, VERDICT_WORSE);
}

/* Reading one variant alone, as a history does, must not lose any of its entries. */
static void check_one_variant(const Results *results) {
  json_auto_t *document = document_load("mutant.json", "all", NULL);
  g_autoptr(Results) part = results_from_document(document, "mutant.json", NULL);
  assert_non_null(part);
  for (guint i = 0; i < results->entries->len; i++) {
    const Entry *entry = results->entries->pdata[i];
    if (g_str_equal(entry->variant, "all"))
      assert_non_null(results_find(part, entry->kernel, entry->size, "all"));
  }
}

TEST(results_files) {
  unsigned rounds = 1000 * setting("FUZZ_SCALE"), loaded = 0;
  for (unsigned round = 0; round < rounds; round++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(setting("FUZZ_SEED") + round);
    g_autofree char *valid = valid_text(random);
    put_mutant("mutant.json", valid, random);
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = results_load("mutant.json", &error);
    if (results) {
      loaded++;
      check_loaded(results);
      check_one_variant(results);
    } else {
      assert_true(g_str_has_prefix(error->message, "mutant.json: "));
    }
  }
  assert_in_range(loaded, rounds / 5, rounds * 4 / 5);
}

/* Every command ends with a documented status, and says why if that is 3. Returns the status. */
static int run_command(GStrvBuilder *builder) {
  g_auto(GStrv) argv = g_strv_builder_end(builder);
  g_autofree char *line = g_strjoinv(" ", argv), *out = NULL, *err = NULL;
  put("command.txt", line, -1);
  int status;
  assert_true(
      g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status, NULL));
  if (!WIFEXITED(status) || WEXITSTATUS(status) > EXIT_USAGE ||
      (WEXITSTATUS(status) == EXIT_USAGE && !*err) || strstr(err, "CRITICAL") ||
      strstr(err, "GLib") || strstr(err, "Sanitizer") || strstr(err, "runtime error") ||
      strstr(err, "gnuplot failed"))
    fail_msg("%s: wait status %d: %s", line, status, err);
  return WEXITSTATUS(status);
}

static GStrvBuilder *start_command(const char *words) {
  GStrvBuilder *builder = g_strv_builder_new();
  g_auto(GStrv) each = g_strsplit(words, " ", -1);
  g_strv_builder_add(builder, "lockstep-bench");
  g_strv_builder_addv(builder, (const char **)each);
  return builder;
}

static void put_folder(GRand *random) {
  g_autofree char *valid = valid_text(random), *build_time = sample_text("build-time.json");
  assert_int_equal(g_mkdir_with_parents("d", 0777), 0);
  put("a.json", valid, -1);
  put_mutant("d/sm_90.json", valid, random);
  if (below(random, 2))
    put_mutant("d/b.json", below(random, 2) ? valid : build_time, random);
  else
    put("d/b.json", build_time, -1);
}

TEST(commands_on_damaged_files) {
  static const char *const commands[] = {"compare a.json d/sm_90.json",
                                         "compare d/sm_90.json a.json --format=markdown",
                                         "export d/sm_90.json",
                                         "export d/sm_90.json --format=google-benchmark",
                                         "export d/sm_90.json --format=samples",
                                         "merge --partial d/sm_90.json",
                                         "history d --no-plot",
                                         "history d --no-plot --points",
                                         "claims d"};
  static const char *const slow_commands[] = {"plot d/sm_90.json --format=svg -o p",
                                              "plot d/b.json --format=svg -o p", "history d -o p"};
  unsigned rounds = 400 * setting("FUZZ_SCALE"), accepted = 0;
  for (unsigned round = 0; round < rounds; round++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(setting("FUZZ_SEED") + round);
    put_folder(random);
    g_autoptr(GStrvBuilder) command =
        start_command(below(random, 10) ? PICK(random, commands) : PICK(random, slow_commands));
    accepted += run_command(command) != EXIT_USAGE;
  }
  assert_true(accepted > rounds / 10);
}

/* Paths stay inside the test's folder. A command that builds ends with a filter that leaves it
 * nothing; twice, in case an option before it lacks its value. */
TEST(command_lines) {
  static const char *const commands[] = {"show a.json",
                                         "compare a.json a.json",
                                         "history d --no-plot",
                                         "export a.json",
                                         "merge a.json",
                                         "plot",
                                         "claims d",
                                         "tex",
                                         "list",
                                         "run",
                                         "check",
                                         "build",
                                         "",
                                         "shw"};
  static const char *const options[] = {
      "--filter",        "--variants", "--variant",  "--format",  "--threshold", "--measure",
      "--against",       "-o",         "--output",   "--entries", "--points",    "--partial",
      "--allow-missing", "--help",     "--device",   "--arch",    "--cflags",    "--shard",
      "--sizes",         "--max-time", "--resident", "--label",   "--jobs",      "--timeout",
      "--program",       "--",         "-",          "--=",       "-\xff",       "-oo"};
  static const char *const values[] = {"",          "0",     "-1",
                                       "1e999",     "nan",   "5%",
                                       "1/0",       "2/1",   "1/99999999999999999999",
                                       "*",         "[",     ",",
                                       ",,a",       "all",   "no-*",
                                       "markdown",  "csv",   "sim",
                                       "wall-time", "d",     "%s%n",
                                       "\xff\xfe",  "a b\n", "é"};
  g_autoptr(GRand) first = g_rand_new_with_seed(setting("FUZZ_SEED"));
  put_folder(first);
  for (unsigned round = 0; round < 500 * setting("FUZZ_SCALE"); round++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(setting("FUZZ_SEED") + round);
    const char *words = PICK(random, commands);
    g_autoptr(GStrvBuilder) command = start_command(words);
    for (size_t count = below(random, 4); count > 0; count--) {
      const char *option = PICK(random, options), *value = PICK(random, values);
      g_autofree char *joined = g_strjoin("=", option, value, NULL);
      size_t form = below(random, 5);
      g_strv_builder_add_many(command, form < 3 ? joined : option, form == 3 ? value : NULL, NULL);
    }
    if (g_strv_contains((const char *[]){"run", "check", "build", NULL}, words))
      g_strv_builder_add_many(command, "--filter=no such kernel", "--filter=no such kernel", NULL);
    run_command(command);
  }
}

int main(void) {
  g_autofree char *cache = g_canonicalize_filename("cache", NULL);
  g_setenv("XDG_CACHE_HOME", cache, true);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(results_files),
      cmocka_unit_test(commands_on_damaged_files),
      cmocka_unit_test(command_lines),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
