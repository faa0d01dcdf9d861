#include "harness/bench/journal.h"

#include "harness/bench/progress.h"
#include "harness/results/fields.h"

/* What one subject has so far. */
typedef struct {
  Results *entries;
  bool complete;
} Page;

struct Journal {
  const Plan *plan;
  Results *header;
  Results *earlier; /* the interrupted run, or NULL */
  char *path;
  Lock *lock;
  GMutex mutex; /* guards the pages and the file */
  Page *pages;  /* in the order of the subjects */
};

static gboolean subject_is_named(const void *subject, const void *name) {
  return g_str_equal(((const Subject *)subject)->name, name);
}

static gboolean variant_is_named(const void *variant, const void *name) {
  return g_str_equal(((const Variant *)variant)->name, name);
}

static bool is_planned(const Plan *plan, const Entry *entry) {
  return g_ptr_array_find_with_equal_func(plan->subjects, entry->kernel, subject_is_named, NULL) &&
         g_ptr_array_find_with_equal_func(plan->variants, entry->variant, variant_is_named, NULL);
}

/* The file, if it holds an interrupted run that this one would repeat in full. */
static Results *load_resumable(const Journal *journal, const char *path) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return NULL;
  g_autoptr(Results) earlier = results_load(path, NULL);
  if (!earlier || !earlier->interrupted || !results_comparable(earlier, journal->header, NULL) ||
      g_strcmp0(earlier->cflags, journal->header->cflags))
    return NULL;
  for (guint i = 0; i < earlier->entries->len; i++)
    if (!is_planned(journal->plan, earlier->entries->pdata[i]))
      return NULL;
  return g_steal_pointer(&earlier);
}

static Lock *lock_output(const char *path, bool wait) {
  g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
  g_autofree char *lock = g_strconcat(folder, "/.", name, ".lock", NULL);
  make_folder(folder);
  return lock_take(lock, wait ? path : NULL);
}

static char *numbered_path(const char *folder, unsigned number) {
  g_autofree char *name = g_strdup_printf("run-%04u.json", number);
  return g_build_filename(folder, name, NULL);
}

static unsigned last_number(const char *folder) {
  g_auto(GStrv) files = files_in(folder);
  guint64 last = 0;
  for (char **file = files; *file; file++) {
    const char *name = strrchr(*file, '/') + 1;
    if (g_regex_match_simple("^run-[0-9]{4,9}\\.json$", name, G_REGEX_RAW, 0))
      last = MAX(last, g_ascii_strtoull(name + strlen("run-"), NULL, 10));
  }
  return (unsigned)last;
}

/* The last run if it can be resumed, or else the first number that nobody has. */
static void claim_number(Journal *journal, const char *folder, bool resume) {
  unsigned last = last_number(folder);
  for (unsigned number = MAX(last, 1); !journal->lock; number++) {
    g_free(journal->path);
    journal->path = numbered_path(folder, number);
    g_autoptr(Lock) lock = lock_output(journal->path, false);
    if (lock && (!g_file_test(journal->path, G_FILE_TEST_EXISTS) ||
                 (resume && (journal->earlier = load_resumable(journal, journal->path)))))
      journal->lock = g_steal_pointer(&lock);
  }
}

/* Standard output, a pipe or a device can be written only once. */
static bool is_stream(const char *path) {
  return g_str_equal(path, "-") ||
         (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

static void claim_file(Journal *journal, const char *path, bool resume) {
  journal->path = g_strdup(path);
  if (is_stream(path))
    return;
  journal->lock = lock_output(path, true);
  if (resume)
    journal->earlier = load_resumable(journal, path);
}

Journal *journal_open(const Plan *plan, Results *header, const char *output, bool resume) {
  Journal *journal = g_new0(Journal, 1);
  *journal = (Journal){.plan = plan, .header = header};
  journal->pages = g_new0(Page, plan->subjects->len);
  g_mutex_init(&journal->mutex);
  if (g_str_has_suffix(output, "/") || g_file_test(output, G_FILE_TEST_IS_DIR))
    claim_number(journal, output, resume);
  else
    claim_file(journal, output, resume);
  if (journal->earlier)
    say("Resuming %s, which has %u entries", journal->path, journal->earlier->entries->len);
  return journal;
}

void journal_free(Journal *journal) {
  for (guint i = 0; i < journal->plan->subjects->len; i++)
    results_free(journal->pages[i].entries);
  g_free(journal->pages);
  results_free(journal->header);
  results_free(journal->earlier);
  g_free(journal->path);
  g_clear_pointer(&journal->lock, lock_release);
  g_mutex_clear(&journal->mutex);
  g_free(journal);
}

const char *journal_path(const Journal *journal) { return journal->path; }

const Entry *journal_recall(const Journal *journal, const Entry *like) {
  const Entry *entry = journal->earlier
                           ? results_find(journal->earlier, like->kernel, like->size, like->variant)
                           : NULL;
  return entry && !g_strcmp0(entry->fingerprint, like->fingerprint) ? entry : NULL;
}

static void copy_entries(Results *to, const Results *from, const Subject *subject) {
  for (guint i = 0; from && i < from->entries->len; i++) {
    const Entry *entry = from->entries->pdata[i];
    if (subject_is_named(subject, entry->kernel))
      results_add_copy(to, entry, entry->variant);
  }
}

/* The earlier entries of a subject stay until it is complete, in case of another interrupt. */
static Results *save(const Journal *journal, bool finished) {
  Results *results = results_blank();
  fields_copy(run_fields, results, journal->header);
  results->interrupted = !finished;
  for (guint i = 0; i < journal->plan->subjects->len; i++) {
    const Subject *subject = journal->plan->subjects->pdata[i];
    if (!journal->pages[i].complete)
      copy_entries(results, journal->earlier, subject);
    copy_entries(results, journal->pages[i].entries, subject);
  }
  g_autoptr(GError) error = NULL;
  results_save(results, journal->path, &error);
  check(error);
  return results;
}

void journal_record(Journal *journal, const Subject *subject, const Results *entries,
                    bool complete) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&journal->mutex);
  guint index;
  g_ptr_array_find(journal->plan->subjects, subject, &index);
  Page *page = &journal->pages[index];
  if (!page->entries)
    page->entries = results_blank();
  copy_entries(page->entries, entries, subject);
  page->complete = complete;
  if (!is_stream(journal->path))
    results_free(save(journal, false));
}

Results *journal_finish(Journal *journal) { return save(journal, true); }
