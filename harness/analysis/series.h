/* Many runs as series: one for each device, measure, kernel and size, in the order of commits. */
#pragma once

#include "harness/results/measures.h"

/* A results file, with the entries of one variant. */
typedef struct {
  char *path;
  Results *results; /* NULL if the file holds other data of Lockstep's, or has an error */
  GError *error;
  int64_t committed, measured; /* Unix time */
} Run;

/* Of Run: every *.json in the folder, by the commit's date, the run's date, and then by name. */
GPtrArray *load_runs(const char *folder, const char *variant, GError **error);

/* The commit, or else the file's name. Free it. */
char *run_name(const Run *run);

typedef struct {
  char *label;
  GArray *values; /* of double */
  GArray *places; /* of guint: the index of each value's run */
  guint failures;
  const Entry *latest; /* in the last run that has the kernel */
} Series;

/* Of Series, in order of first appearance. `kernels` is a list of globs, or NULL. */
GPtrArray *gather_series(const GPtrArray *runs, const char *kernels, const char *variant,
                         const Measure *measure);
