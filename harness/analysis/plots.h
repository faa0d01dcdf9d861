/* The pictures of one file. Each is drawn only if the file has what it shows. */
#pragma once

#include "harness/analysis/chart.h"
#include "harness/results/results.h"

bool plot_results(const Results *results, const Canvas *canvas, GError **error);
bool plot_build_time(const json_t *document, const Canvas *canvas, GError **error);
