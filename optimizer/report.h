/* The report: one entry for each kernel, made from the kernel as it ends up. */
#pragma once

#include "optimizer/lockstep.h"

#include <jansson.h>

/* A missed optimization. The number is its ID, which never changes; docs/report.md lists them. */
typedef enum {
  MISSED_SWITCHED_OFF = 100,
  MISSED_UNKNOWN_CALLEE = 101,
  MISSED_INDIRECT_CALL = 102,
  MISSED_SETTINGS = 103,
  MISSED_SHARED_CALLEE = 104,
  MISSED_RUNTIME_REDUCTION = 105,
  MISSED_DYNAMIC_STACK = 106,
  MISSED_ESCAPE = 201,
  MISSED_VARIABLE_SIZE = 202,
  MISSED_TOO_LARGE = 203,
  MISSED_RECURSION = 204,
  MISSED_RUNTIME_CALL = 301,
  MISSED_NESTED_REGION = 302,
} Missed;

struct LockstepReport {
  json_t *kernels; /* by name, in the form that docs/report.md gives */
  GBytes *launch_table;
};

LockstepReport *report_new(void);
/* `subject` is a variable, callee or transform; `place` may be NULL. Repeats are dropped. */
void report_missed(json_t *kernel, Missed missed, const char *subject, const char *place);
/* Any bytes as a JSON string. */
json_t *report_text(const char *text);
