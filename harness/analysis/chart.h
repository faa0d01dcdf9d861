/* One picture: a script from plots/, and the variables and data that it draws. */
#pragma once

#include "harness/results/grid.h"

/* Where pictures go. */
typedef struct {
  const char *folder;
  const char *formats; /* "svg,png", say */
  bool bare;           /* with no titles, for a paper that has captions */
} Canvas;

/* More rows or panels than this cannot be read. */
enum { CHART_ROW_LIMIT = 200 };

typedef struct Chart Chart;

Chart *chart_new(const char *script, const char *title, const char *subtitle);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

void chart_text(Chart *chart, const char *variable, const char *text);
void chart_number(Chart *chart, const char *variable, double number);
void chart_data(Chart *chart, const char *block, const Grid *grid);

/* Adds a cell to be plotted on a logarithmic axis. The script sees the range of all such values as
   `lowest` and `highest`. */
void chart_value(Chart *chart, Grid *grid, double value);

/* Adds a label, cut short if it is very long. The script sees the longest one's length as
   `longest`. */
void chart_label(Chart *chart, Grid *grid, const char *label);

/* Writes NAME.FORMAT, or NAME-SUFFIX.FORMAT, for each format, and prints the paths. A chart that
   has no value is not drawn. */
bool chart_draw(Chart *chart, const Canvas *canvas, const char *name, const char *suffix,
                GError **error);
