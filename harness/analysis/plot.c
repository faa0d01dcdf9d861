/* lockstep-bench plot */
#include "harness/analysis/arguments.h"
#include "harness/analysis/plots.h"
#include "harness/results/document.h"

int command_plot(int argc, char **argv) {
  static const Usage usage = {
      "FILE",
      "Draws each plot for which a results or build-time file has data, and prints its path.", 1,
      1};
  g_auto(Selection) selection = {0};
  g_autofree char *folder = NULL, *formats = NULL;
  gboolean bare = false;
  const GOptionEntry options[] = {
      SELECTION_OPTIONS(selection),
      TEXT_OPTION("output", 'o', &folder, "DIR",
                  "the folder for the plots (FILE's name, with -plots)"),
      TEXT_OPTION("format", 0, &formats, "A,B", "of svg, png and pdf (svg,png)"),
      FLAG_OPTION("bare", &bare, "leave out the titles, for a paper"),
      {0},
  };
  g_auto(GStrv) files = parse_arguments(argc, argv, usage, options);
  if (!folder) {
    size_t stem = strlen(files[0]) - (g_str_has_suffix(files[0], ".json") ? strlen(".json") : 0);
    folder = g_strdup_printf("%.*s-plots", (int)stem, files[0]);
  }
  Canvas canvas = {folder, formats ? formats : "svg,png", bare};
  g_auto(GStrv) each = g_strsplit(canvas.formats, ",", -1);
  for (guint i = 0; i < MAX(g_strv_length(each), 1); i++)
    parse_choice("format", each[i] ? each[i] : "", "svg|png|pdf");
  g_autoptr(GError) error = NULL;
  json_auto_t *document = document_load(files[0], NULL, &error);
  check(error);
  if (document_is(document, BUILD_TIME_FORMAT)) {
    plot_build_time(document, &canvas, &error);
  } else {
    g_autoptr(Results) results = results_from_document(document, files[0], &error);
    check(error);
    results = select_entries(results, files[0], selection);
    plot_results(results, &canvas, &error);
  }
  check(error);
  return EXIT_FINE;
}
