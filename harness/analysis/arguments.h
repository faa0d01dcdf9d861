/* What the subcommands share at their edges: options, input and output. On an error these print
   one line and exit with EXIT_USAGE. */
#pragma once

#include "common/error.h"
#include "harness/analysis/commands.h"
#include "harness/results/grid.h"
#include "harness/results/measures.h"

#define TEXT_OPTION(name, letter, variable, value, help)                                           \
  {name, letter, 0, G_OPTION_ARG_FILENAME, variable, help, value}
#define FLAG_OPTION(name, variable, help) {name, 0, 0, G_OPTION_ARG_NONE, variable, help, NULL}

typedef struct {
  const char *operands, *description;
  unsigned fewest, most;
} Usage;

/* Returns the operands, or NULL if there are none. An option is a flag, or takes text. */
GStrv parse_arguments(int argc, char **argv, Usage usage, const GOptionEntry *options);

/* The index of `value` in a list such as "a|b|c"; 0 if it is NULL. */
unsigned parse_choice(const char *option, const char *value, const char *choices);
Style parse_style(const char *format);

/* A percentage, as a fraction; NaN if it is NULL. */
double parse_threshold(const char *value);

/* Kernels and variants, each chosen by a comma-separated list of globs, or all if that is NULL. */
typedef struct {
  char *kernels, *variants;
} Selection;
void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

#define FILTER_OPTION(selection)                                                                   \
  TEXT_OPTION("filter", 0, &(selection).kernels, "GLOB", "only the kernels that match")
#define SELECTION_OPTIONS(selection)                                                               \
  FILTER_OPTION(selection), TEXT_OPTION("variants", 0, &(selection).variants, "A,B",               \
                                        "only these variants; each may be a glob")

bool matches_any(const char *globs, const char *name);

/* The chosen entries of a results file. It is an error if a choice leaves none. */
Results *load_selection(const char *path, Selection selection);

/* The same for results that are loaded already, which it frees. */
Results *select_entries(Results *results, const char *path, Selection selection);

/* NULL is standard output. */
void emit(const char *path, const GString *text);

/* Exits with the error's message if there is one. */
void check(const GError *error);
