/* The results file of a run in progress. It is saved whole after each step, marked as interrupted
   until the last, so whatever ends a run leaves a valid file that the same command resumes. */
#pragma once

#include "harness/bench/plan.h"

#define DEFAULT_OUTPUT "results/runs/"

typedef struct Journal Journal;

/* Takes `header`, which has no entries. `output` is a file, "-", or a folder in which runs are
   numbered. */
Journal *journal_open(const Plan *plan, Results *header, const char *output, bool resume);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

const char *journal_path(const Journal *journal);

/* The interrupted run's entry with the same key and fingerprint, or NULL. */
const Entry *journal_recall(const Journal *journal, const Entry *like);

/* Adds copies of entries of one subject, and saves. `complete` says that they are its last.
   Any thread may call. */
void journal_record(Journal *journal, const Subject *subject, const Results *entries,
                    bool complete);

/* Saves the file as finished, and returns what it holds. */
Results *journal_finish(Journal *journal);
