/* The table of subcommands. */
#include "harness/analysis/commands.h"

#include "common/error.h"
#include "harness/results/table.h"

int command_show(int argc, char **argv) {
  if (argc != 2)
    die(EXIT_USAGE, "show takes one results file");
  g_autoptr(GError) error = NULL;
  g_autoptr(Results) results = results_load(argv[1], &error);
  if (!results)
    die(EXIT_USAGE, "%s", error->message);
  results_print(results, STYLE_TEXT, stdout);
  return EXIT_FINE;
}

const Command analysis_commands[] = {
    {"show", "print a results file as tables", command_show},
    {0},
};
