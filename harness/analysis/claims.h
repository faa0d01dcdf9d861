/* The paper's claims. Each is a bound on one fact, so results decide it and no prose can. */
#pragma once

#include "harness/analysis/facts.h"
#include "harness/results/grid.h"

typedef enum { CLAIM_HELD, CLAIM_FAILED, CLAIM_NOT_MEASURED } Outcome;

typedef struct {
  const char *id, *fact;
  enum { AT_LEAST, AT_MOST } relation;
  double bound;
  const char *subject;
} Claim;

/* Ends with a NULL id. */
extern const Claim claims[];

Outcome claim_outcome(const Claim *claim, const Facts *facts);

/* `published` may be NULL; else its figures stand beside the fresh ones. */
Grid *claims_grid(const Facts *facts, const Facts *published);

/* A fact as the paper prints it; NULL if it was not measured. Free it. */
char *format_fact(const json_t *value);
