/* Writes synthetic results for the shell tests and for timing the commands: one run to standard
   output, or a history of --runs files, in which the slowdown starts at run --from. */
#include "common/error.h"
#include "tests/analysis/synthetic.h"

int main(int argc, char **argv) {
  Recipe recipe = {.kernels = 3, .samples = 20, .noise = 0.02};
  int seed = 1, runs = 0, from = 0;
  const GOptionEntry options[] = {
      {"source", 0, 0, G_OPTION_ARG_INT, &recipe.source, "0 simulated, 1 hardware", "N"},
      {"kernels", 0, 0, G_OPTION_ARG_INT, &recipe.kernels, NULL, "N"},
      {"sizes", 0, 0, G_OPTION_ARG_INT, &recipe.sizes, NULL, "N"},
      {"samples", 0, 0, G_OPTION_ARG_INT, &recipe.samples, NULL, "N"},
      {"variants", 0, 0, G_OPTION_ARG_STRING, &recipe.variants, NULL, "A,B"},
      {"slowdown", 0, 0, G_OPTION_ARG_DOUBLE, &recipe.slowdown, NULL, "FRACTION"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &seed, NULL, "N"},
      {"runs", 0, 0, G_OPTION_ARG_INT, &runs, NULL, "N"},
      {"from", 0, 0, G_OPTION_ARG_INT, &from, NULL, "N"},
      {0},
  };
  g_autoptr(GError) error = NULL;
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_add_main_entries(context, options, NULL);
  if (!g_option_context_parse(context, &argc, &argv, &error))
    die(1, "%s", error->message);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  double slowdown = recipe.slowdown;
  for (int run = 0; run < MAX(runs, 1); run++) {
    recipe.slowdown = run >= from ? slowdown : 0;
    g_autoptr(Results) results = synthetic_results(recipe, random);
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(1800000000 + 3600 * run);
    results->commit = g_strdup_printf("c%04d", run);
    results->commit_date = g_date_time_format_iso8601(date);
    /* The names run backwards, so that only the dates give the order. */
    g_autofree char *path = g_strdup_printf(runs ? "%d.json" : "-", runs - run);
    if (!results_save(results, path, &error))
      die(1, "%s", error->message);
  }
  g_free((char *)recipe.variants);
  return 0;
}
