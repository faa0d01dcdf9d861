/* Blocks of statements that one thread runs. */
#pragma once

#include "tests/generator/scope.h"

/* Adds about `length` statements, whose locals stay in `s`. */
void add_statements(Scope *s, unsigned length);

/* Adds statements, then makes their locals count towards the result. */
void add_block(Scope *s, unsigned length);

/* Adds a statement that may be removed, with each @ expanded. */
Node *emit(const Scope *s, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes a uint32_t count towards the result, through a place before the index `end`. */
Node *observe(const Scope *s, unsigned end, const char *value);

/* Observes the places from the index `first` on. */
void observe_locals(const Scope *s, unsigned first);

/* Adds statements that every thread or team runs alike, on locals of its own, which are then only
   read. */
void add_uniform_locals(Scope *s, Liberties may);
