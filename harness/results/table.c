/* One line an entry. */
#include "harness/results/table.h"

void results_print(const Results *results, Style style, FILE *out) {
  for (guint i = 0; i < results->entries->len; i++) {
    const Entry *entry = results->entries->pdata[i];
    fprintf(out, style == STYLE_TEXT ? "%s %s %s %s %ld\n" : "- %s %s %s %s %ld\n", entry->kernel,
            entry->size, entry->variant, status_name(entry->status),
            entry->figures.counts.warp_instructions);
  }
}
