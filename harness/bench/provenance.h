/* Where results come from. */
#pragma once

#include "harness/bench/plan.h"

/* Results with no entries, that name the plan's device, toolchain and commit. */
Results *results_for_plan(const Plan *plan);
