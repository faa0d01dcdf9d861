/* lockstep-bench merge. The parts must be of one experiment, and must not overlap: a merge never
   has to choose between two measurements. */
#include "harness/analysis/arguments.h"
#include "harness/results/fields.h"

static bool same_text(const char *what, const char *a, const char *b, GError **error) {
  return !g_strcmp0(a, b) ||
         fail(error, "the %s differ: '%s' and '%s'", what, a ? a : "", b ? b : "");
}

static bool same_experiment(const Results *a, const Results *b, GError **error) {
  return results_comparable(a, b, error) && same_text("commits", a->commit, b->commit, error) &&
         same_text("toolchains", a->toolchain, b->toolchain, error) &&
         same_text("flags", a->cflags, b->cflags, error) &&
         (MAX(a->shards, 1) == MAX(b->shards, 1) ||
          fail(error,
               "they are parts of runs with %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT " shards",
               MAX(a->shards, 1), MAX(b->shards, 1)));
}

/* Nodes of a cluster differ in name, and may in their driver. */
static void add_to_list(char **list, const char *item) {
  g_auto(GStrv) items = g_strsplit(*list ? *list : "", ", ", -1);
  if (!item || !g_strcmp0(*list, item) || g_strv_contains((const char *const *)items, item))
    return;
  g_autofree char *before = *list;
  *list = before ? g_strjoin(", ", before, item, NULL) : g_strdup(item);
}

static bool add_part(Results *merged, const Results *part, GError **error) {
  if (!same_experiment(merged, part, error))
    return false;
  for (guint i = 0; i < part->entries->len; i++) {
    const Entry *entry = part->entries->pdata[i];
    if (results_find(merged, entry->kernel, entry->size, entry->variant))
      return fail(error, "%s at size %s as %s is there twice", entry->kernel, entry->size,
                  entry->variant);
    results_add_copy(merged, entry, entry->variant);
  }
  add_to_list(&merged->host, part->host);
  add_to_list(&merged->driver, part->driver);
  merged->interrupted |= part->interrupted;
  merged->copy_bytes_per_second = MAX(merged->copy_bytes_per_second, part->copy_bytes_per_second);
  return true;
}

/* The first of the shards 1 to N that no part is, or 0. */
static int64_t absent_shard(const GPtrArray *parts, int64_t shards) {
  g_autoptr(GHashTable) present = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint i = 0; i < parts->len; i++)
    g_hash_table_add(present, &((Results *)parts->pdata[i])->shard);
  for (int64_t shard = 1; shards > 1 && shard <= shards; shard++)
    if (!g_hash_table_contains(present, &shard))
      return shard;
  return 0;
}

static int by_kernel(const void *a, const void *b) {
  return strcmp((*(Entry *const *)a)->kernel, (*(Entry *const *)b)->kernel);
}

int command_merge(int argc, char **argv) {
  g_autofree char *output = NULL;
  gboolean partial = false;
  const GOptionEntry options[] = {
      TEXT_OPTION("output", 'o', &output, "FILE", "write there, not to standard output"),
      FLAG_OPTION("partial", &partial, "allow absent or unfinished shards"),
      {0},
  };
  g_auto(GStrv) files = parse_arguments(
      argc, argv, (Usage){"FILE...", "Joins the shards of a run into one file.", 1, G_MAXUINT},
      options);
  g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
  g_autoptr(Results) merged = results_blank();
  g_autoptr(GError) error = NULL;
  for (guint i = 0; files[i]; i++) {
    Results *part = load_selection(files[i], (Selection){0});
    g_ptr_array_add(parts, part);
    if (part->interrupted && !partial)
      die(EXIT_USAGE, "%s: that run did not finish: resume it, or give --partial", files[i]);
    if (i == 0)
      fields_copy(run_fields, merged, part);
    if (!add_part(merged, part, &error))
      g_prefix_error(&error, "cannot merge %s with the files before it: ", files[i]);
    check(error);
  }
  int64_t absent = absent_shard(parts, merged->shards);
  if (absent && !partial)
    die(EXIT_USAGE,
        "shard %" G_GINT64_FORMAT "/%" G_GINT64_FORMAT " is absent: add it, or give --partial",
        absent, merged->shards);
  merged->interrupted |= absent != 0;
  merged->shard = merged->shards = UNKNOWN;
  g_ptr_array_sort(merged->entries, by_kernel);
  results_save(merged, output ? output : "-", &error);
  check(error);
  return EXIT_FINE;
}
