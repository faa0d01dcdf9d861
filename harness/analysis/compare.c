/* lockstep-bench compare. A run has hundreds of entries, so the table holds every kernel for `all`
   and, for the other variants, only what changed. */
#include "harness/analysis/arguments.h"
#include "harness/analysis/comparison.h"
#include "harness/results/table.h"

#include <math.h>

static const char *const verdict_names[VERDICT_COUNT] = {
    "same", "better", "worse",  "inconclusive",   "missing",
    "new",  "fixed",  "failed", "failed in LLVM",
};

static void grid_difference(Grid *grid, const Difference *row, bool intervals) {
  g_autofree char *name = g_strjoin(": ", row->entry->kernel, row->device_kernel, NULL);
  grid_row(grid);
  grid_text(grid, name);
  grid_text(grid, row->entry->size);
  grid_text(grid, row->entry->variant);
  grid_text(grid, row->measure ? row->measure->title : "");
  if (row->measure) {
    grid_figure(grid, row->measure, figures_estimate(row->old, row->measure).value);
    grid_figure(grid, row->measure, figures_estimate(row->new, row->measure).value);
    grid_cell(grid, isnan(row->ratio.value) ? "-" : "%.3f", row->ratio.value);
    grid_cell(grid,
              !isfinite(row->ratio.high) ? "-"
              : intervals                ? "%.3f to %.3f"
                                         : "exact",
              row->ratio.low, row->ratio.high);
  } else {
    grid_headings(grid, "|||");
  }
  bool failed = row->verdict == VERDICT_FAILS || row->verdict == VERDICT_STOCK_FAILS;
  g_autofree char *verdict = g_strjoin(": ", verdict_names[row->verdict],
                                       failed ? status_name(row->entry->status) : NULL, NULL);
  grid_text(grid, verdict);
}

static void append_differences(GString *out, Style style, const Results *new, const GArray *rows,
                               bool every) {
  every |= !results_have_variant(new, "all");
  g_autoptr(Grid) grid = grid_new();
  grid_headings(grid, "kernel|size|variant|measure|old|new|new/old|95% interval|verdict");
  for (guint i = 0; i < rows->len; i++) {
    const Difference *row = &g_array_index(rows, Difference, i);
    bool quiet = row->verdict == VERDICT_SAME || row->verdict == VERDICT_NEW;
    if (every || !quiet || g_str_equal(row->entry->variant, "all"))
      grid_difference(grid, row, new->source != SOURCE_SIMULATED);
  }
  append_grid(out, style, grid);
}

static void append_tally(GString *out, Style style, const GArray *rows, double threshold) {
  guint counts[VERDICT_COUNT] = {0};
  for (guint i = 0; i < rows->len; i++)
    counts[g_array_index(rows, Difference, i).verdict]++;
  g_autoptr(GString) line = g_string_new(NULL);
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (counts[verdict] || verdict <= VERDICT_WORSE)
      g_string_append_printf(line, "%s%u %s", line->len ? ", " : "", counts[verdict],
                             verdict_names[verdict]);
  append_paragraph(out, style, "At a threshold of %g%%: %s.", 100 * threshold, line->str);
}

static void note_change(GString *out, Style style, const char *what, const char *old,
                        const char *new) {
  if (!g_str_equal(old ? old : "", new ? new : ""))
    append_paragraph(out, style, "Note: the %s changed from '%s' to '%s'.", what, old ? old : "",
                     new ? new : "");
}

static void append_run(GString *out, Style style, const char *which, const Results *results) {
  g_autofree char *caption = results_caption(results);
  guint throttled = 0;
  for (guint i = 0; i < results->entries->len; i++)
    throttled += ((Entry *)results->entries->pdata[i])->throttled;
  append_paragraph(out, style, "%s: %s", which, caption);
  if (results->interrupted)
    append_paragraph(out, style, "Note: that run did not finish.");
  if (throttled)
    append_paragraph(out, style, "Note: the device was throttled in %u of its entries.", throttled);
}

static void append_preamble(GString *out, Style style, const Results *old, const Results *new) {
  append_run(out, style, "Old", old);
  append_run(out, style, "New", new);
  note_change(out, style, "flags", old->cflags, new->cflags);
  note_change(out, style, "toolchain", old->toolchain, new->toolchain);
  note_change(out, style, "driver", old->driver, new->driver);
  g_autoptr(GPtrArray) before = results_variants(old, "*");
  guint left_out = 0;
  for (guint v = 0; v < before->len; v++)
    left_out += !results_have_variant(new, before->pdata[v]);
  if (left_out)
    append_paragraph(out, style, "Note: %u of the old run's %u variants are not in the new one.",
                     left_out, before->len);
  g_string_append(out, style == STYLE_TEXT ? "\n" : "");
}

int command_compare(int argc, char **argv) {
  static const Usage usage = {
      "OLD NEW",
      "Says for each kernel whether it got better or worse.\n"
      "Exit status: 0 fine, 1 a regression or a missing kernel, 2 wrong output or another\n"
      "failure of a kernel, 3 a usage or input error.",
      2, 2};
  g_auto(Selection) selection = {0};
  g_autofree char *format = NULL, *percent = NULL;
  gboolean every = false, allow_missing = false;
  const GOptionEntry options[] = {
      SELECTION_OPTIONS(selection),
      TEXT_OPTION("threshold", 0, &percent, "PERCENT",
                  "the least change that counts (1 for counts, 3 for times)"),
      FLAG_OPTION("allow-missing", &allow_missing, "report missing kernels, but do not fail"),
      FLAG_OPTION("entries", &every, "list unchanged entries of every variant too"),
      TEXT_OPTION("format", 0, &format, "F", "text (the default) or markdown"),
      {0},
  };
  g_auto(GStrv) files = parse_arguments(argc, argv, usage, options);
  Style style = parse_style(format);
  double threshold = parse_threshold(percent);
  g_autoptr(Results) old = load_selection(files[0], selection);
  g_autoptr(Results) new = load_selection(files[1], selection);
  if (isnan(threshold))
    threshold = default_threshold(new->source);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) rows = compare_results(old, new, threshold, &error);
  g_prefix_error(&error, "cannot compare %s with %s: ", files[0], files[1]);
  check(error);
  g_autoptr(GString) text = g_string_new(NULL);
  append_preamble(text, style, old, new);
  append_differences(text, style, new, rows, every);
  append_tally(text, style, rows, threshold);
  emit(NULL, text);
  return comparison_status(rows, allow_missing);
}
