/* Pairs the entries of two runs, and judges each pair. */
#include "harness/analysis/comparison.h"

#include "common/error.h"
#include "harness/analysis/commands.h"

#include <math.h>

/* Half of this, the side that says "worse", bounds how often an unchanged suite fails. */
static const double family_error_rate = 0.01;

double default_threshold(Source source) { return source == SOURCE_SIMULATED ? 0.01 : 0.03; }

static void add_row(GArray *rows, const Entry *entry, Verdict verdict) {
  g_array_append_vals(rows, &(Difference){.entry = entry, .verdict = verdict}, 1);
}

/* A measure that only the old run has is missing: a lost figure must not pass as unchanged. */
static void add_figures(GArray *rows, Source source, Difference row) {
  for (row.measure = measures; row.measure < measures + MEASURE_COUNT; row.measure++) {
    if (row.measure->counted != (source == SOURCE_SIMULATED) ||
        isnan(figures_estimate(row.old, row.measure).value))
      continue;
    row.ratio = figures_ratio(row.new, row.old, row.measure, 0.05);
    row.verdict = isnan(row.ratio.value) ? VERDICT_MISSING : VERDICT_INCONCLUSIVE;
    g_array_append_val(rows, row);
  }
}

static void add_device_kernels(GArray *rows, Source source, const Entry *old, const Entry *new) {
  g_autoptr(GHashTable) before = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < old->device_kernels->len; i++) {
    DeviceKernel *kernel = old->device_kernels->pdata[i];
    g_hash_table_insert(before, kernel->name, &kernel->figures);
  }
  for (guint i = 0; i < new->device_kernels->len; i++) {
    const DeviceKernel *kernel = new->device_kernels->pdata[i];
    add_figures(rows, source,
                (Difference){.entry = new,
                             .device_kernel = kernel->name,
                             .old = g_hash_table_lookup(before, kernel->name),
                             .new = &kernel->figures});
  }
}

static void add_pair(GArray *rows, Source source, const Entry *old, const Entry *new) {
  bool worked = old && old->status == STATUS_OK;
  if (new->status != STATUS_OK) {
    add_row(rows, new,
            variant_is_stock(new->variant) && !worked ? VERDICT_STOCK_FAILS : VERDICT_FAILS);
  } else if (!worked) {
    add_row(rows, new, old ? VERDICT_FIXED : VERDICT_NEW);
  } else {
    add_figures(rows, source,
                (Difference){.entry = new, .old = &old->figures, .new = &new->figures});
    add_device_kernels(rows, source, old, new);
  }
}

/* "Worse" and "better" need the rank test, corrected by Bonferroni's rule for the number of tests.
   "Same" needs the plain interval to lie within the threshold. Counts have no width. */
static Verdict judge(const Difference *row, double threshold, guint tests) {
  double limit = 1 + threshold + 1e-12;
  if (row->ratio.high <= limit && row->ratio.low * limit >= 1)
    return VERDICT_SAME;
  Estimate strict = figures_ratio(row->new, row->old, row->measure, family_error_rate / tests);
  if (strict.value > limit && strict.low > 1)
    return VERDICT_WORSE;
  if (strict.value * limit < 1 && strict.high < 1)
    return VERDICT_BETTER;
  return VERDICT_INCONCLUSIVE;
}

static GPtrArray *working_cases(const Results *results) {
  GPtrArray *cases = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < results->entries->len; i++) {
    const Entry *entry = results->entries->pdata[i];
    Case which = {entry->kernel, entry->size, entry->elements};
    if (entry->status == STATUS_OK)
      g_ptr_array_add(cases, g_memdup2(&which, sizeof which));
  }
  return cases;
}

/* A kernel that worked in both runs must have a size in common. One that did not build has none. */
static bool check_sizes(const Results *old, const Results *new, GError **error) {
  g_autoptr(GPtrArray) before = working_cases(old), after = working_cases(new);
  g_autoptr(GHashTable) old_cases = g_hash_table_new(case_hash, case_equal);
  g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < before->len; i++) {
    Case *which = before->pdata[i];
    g_hash_table_add(old_cases, which);
    g_hash_table_insert(unmatched, (char *)which->kernel, (char *)which->size);
  }
  for (guint i = 0; i < after->len; i++)
    if (g_hash_table_contains(old_cases, after->pdata[i]))
      g_hash_table_remove(unmatched, ((Case *)after->pdata[i])->kernel);
  for (guint i = 0; i < after->len; i++) {
    const Case *which = after->pdata[i];
    const char *size = g_hash_table_lookup(unmatched, which->kernel);
    if (size)
      return fail(error, "the sizes of %s differ: %s and %s", which->kernel, size, which->size);
  }
  return true;
}

GArray *compare_results(const Results *old, const Results *new, double threshold, GError **error) {
  if (!results_comparable(old, new, error) || !check_sizes(old, new, error))
    return NULL;
  g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Difference));
  g_autoptr(GHashTable) variants = g_hash_table_new(g_str_hash, g_str_equal);
  guint pairs = 0, tests = 0;
  for (guint i = 0; i < new->entries->len; i++) {
    const Entry *entry = new->entries->pdata[i];
    const Entry *before = results_find(old, entry->kernel, entry->size, entry->variant);
    add_pair(rows, new->source, before, entry);
    g_hash_table_add(variants, entry->variant);
    pairs += before || entry->status != STATUS_OK;
  }
  if (!pairs) {
    fail(error, "they have no kernel and variant in common");
    return NULL;
  }
  for (guint i = 0; i < rows->len; i++)
    tests += g_array_index(rows, Difference, i).verdict == VERDICT_INCONCLUSIVE;
  for (guint i = 0; i < rows->len; i++) {
    Difference *row = &g_array_index(rows, Difference, i);
    if (row->verdict == VERDICT_INCONCLUSIVE)
      row->verdict = judge(row, threshold, tests);
  }
  for (guint i = 0; i < old->entries->len; i++) {
    const Entry *entry = old->entries->pdata[i];
    if (entry->status != STATUS_BUILD_ERROR &&
        (new->interrupted || g_hash_table_contains(variants, entry->variant)) &&
        !results_find(new, entry->kernel, entry->size, entry->variant))
      add_row(rows, entry, VERDICT_MISSING);
  }
  return g_steal_pointer(&rows);
}

int comparison_status(const GArray *differences, bool allow_missing) {
  int status = EXIT_FINE;
  for (guint i = 0; i < differences->len; i++) {
    Verdict verdict = g_array_index(differences, Difference, i).verdict;
    if (verdict == VERDICT_FAILS)
      return EXIT_WRONG_OUTPUT;
    if (verdict == VERDICT_WORSE || (verdict == VERDICT_MISSING && !allow_missing))
      status = EXIT_REGRESSION;
  }
  return status;
}
