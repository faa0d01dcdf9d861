/* lockstep-bench show */
#include "harness/analysis/arguments.h"
#include "harness/results/table.h"

int command_show(int argc, char **argv) {
  g_auto(Selection) selection = {0};
  g_autofree char *format = NULL;
  gboolean entries = false;
  const GOptionEntry options[] = {
      SELECTION_OPTIONS(selection),
      FLAG_OPTION("entries", &entries, "one row for each kernel, size and variant"),
      TEXT_OPTION("format", 0, &format, "F", "text (the default) or markdown"),
      {0},
  };
  g_auto(GStrv) files = parse_arguments(
      argc, argv, (Usage){"FILE", "Prints a results file as tables.", 1, 1}, options);
  Style style = parse_style(format);
  g_autoptr(Results) results = load_selection(files[0], selection);
  g_autoptr(GString) text = g_string_new(NULL);
  (entries ? append_entries : append_results)(text, style, results);
  emit(NULL, text);
  return EXIT_FINE;
}
