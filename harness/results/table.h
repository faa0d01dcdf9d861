/* The tables that `run` and `show` print: each kernel against llvm and its twin, what each other
   variant costs, whatever failed, and the geometric means. */
#pragma once

#include "harness/results/grid.h"
#include "harness/results/measures.h"

#include <stdio.h>

void results_print(const Results *results, Style style, FILE *out);
void append_results(GString *out, Style style, const Results *results);

/* One row for each entry, and for each device kernel of a whole program. */
void append_entries(GString *out, Style style, const Results *results);

/* A count or a median time. */
void grid_figure(Grid *grid, const Measure *measure, double value);
