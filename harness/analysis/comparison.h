/* The judgement behind `compare`, apart from how it is printed. docs/tracking.md has the rules. */
#pragma once

#include "harness/results/measures.h"

typedef enum {
  VERDICT_SAME,
  VERDICT_BETTER,
  VERDICT_WORSE,
  VERDICT_INCONCLUSIVE,
  VERDICT_MISSING,     /* only in the old run */
  VERDICT_NEW,         /* only in the new run */
  VERDICT_FIXED,       /* failed in the old run only */
  VERDICT_FAILS,       /* fails in the new run */
  VERDICT_STOCK_FAILS, /* LLVM's own variant fails, and did not work before */
  VERDICT_COUNT,
} Verdict;

typedef struct {
  const Entry *entry;        /* from the new run, unless it is missing there */
  const char *device_kernel; /* if the row is about one kernel of a whole program */
  const Measure *measure;    /* NULL if the row is about the entry as a whole */
  const Figures *old, *new;
  Estimate ratio; /* new over old, with its 95% interval */
  Verdict verdict;
} Difference;

/* The smallest change that counts, as a fraction. */
double default_threshold(Source source);

/* An array of Difference, or NULL if the runs cannot be compared. A variant that the new run lacks
   altogether was not asked for, and is not missing. */
GArray *compare_results(const Results *old, const Results *new, double threshold, GError **error);

int comparison_status(const GArray *differences, bool allow_missing);
