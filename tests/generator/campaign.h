/* One optimizer against a range of seeds or a list of files, on several threads. */
#pragma once

#include "tests/generator/trial.h"

#include <jansson.h>

typedef struct {
  Setup setup;
  uint32_t first_seed, last_seed;
  int seconds; /* after which no batch starts; 0 for no limit */
  int batch, jobs;
  int subsets; /* builds with random transforms off, beside the one with all on */
  int shrunk;  /* how many failures to shrink */
  OnFailure on_failure;
  const char *folder; /* for reproducers */
} Plan;

/* Each prints its failures and a total, and returns a row of the summary file. */
json_t *run_generated(const Plan *plan);
json_t *run_files(const Plan *plan, char **paths);
