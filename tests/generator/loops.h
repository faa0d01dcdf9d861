/* Loops in OpenMP's canonical form, with bounds that are constant, passed by the host or read from
   the data. */
#pragma once

#include "tests/generator/scope.h"

typedef struct {
  const char *headers; /* and the opening brace */
  const char *number;  /* a uint32_t below `trips` that no other iteration has */
  unsigned trips;
  unsigned nest; /* how many loops */
  bool never_empty;
} Loop;

/* `value`, as a constant or as a variable that the compiler cannot see through. */
const char *amount(const Scope *s, int value);

/* A trip count for a loop whose iterations are to share the scope's arrays. */
unsigned random_trips(const Scope *s, bool of_teams);

/* A nest of at most `trips` iterations. What its bounds need is declared in the scope. */
Loop new_loop(const Scope *s, unsigned trips, unsigned nest);

/* A loop that deals iterations by hand, from a number and a count that the runtime gives. */
Loop strided_loop(const Scope *s, unsigned trips, const char *number, const char *count);

/* Adds the loop, and moves the scope into its body. Returns the iteration's number. */
const char *open_loop(Scope *s, const Loop *loop);
