/* Measures one subject: each of its programs at each size, but for those that are identical to
   another, and those that an interrupted run has done. */
#pragma once

#include "harness/bench/journal.h"
#include "harness/bench/trial.h"

typedef struct {
  const Plan *plan;
  Journal *journal;
  GArray *sizes; /* from sizes_parse */
  Sampling sampling;
  char *settings;  /* a digest of what besides the program decides an entry */
  guint completed; /* subjects; changed atomically */
} Run;

/* Sets `settings`. */
void run_digest_settings(Run *run);

void measure_subject(Run *run, const Subject *subject, GPtrArray *programs);

/* The entry of a program at a size, which is 0 for a whole program or if nothing built. */
Entry *add_entry(Results *results, const Plan *plan, const Program *program, long size);
