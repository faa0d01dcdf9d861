/* The table that `run` and `show` print: each kernel against llvm and its twin, the geometric
   means, what each transform is worth, and whatever failed. */
#pragma once

#include "harness/results/results.h"

#include <stdio.h>

typedef enum { STYLE_TEXT, STYLE_MARKDOWN } Style;

void results_print(const Results *results, Style style, FILE *out);
