/* An OpenMP construct under construction, and the division of a scope's rights among the threads
   or iterations that run its body. The division adds the data-sharing clauses that it needs. */
#pragma once

#include "tests/generator/loops.h"

typedef enum {
  FORKS = 1,        /* it makes threads or teams */
  ACROSS_TEAMS = 2, /* so no lock or order reaches all who run the body */
  REDUCES = 4,      /* these four say which clauses it takes */
  COPIES_IN = 8,
  COPIES_OUT = 16,
  ORDERS = 32,
  REDUCES_AGAIN = 64, /* it can only carry on a reduction of the teams */
} Powers;

typedef struct {
  Powers powers;
  Node *statement; /* holds the directive, then the body */
  Node *directive; /* holds the clauses */
} Construct;

/* Without a directive, the construct is a plain statement that deals out work by hand. */
Construct new_construct(const Scope *s, const char *directive, Powers powers);

/* A clause that the shrinker may remove. */
Node *add_clause(const Construct *c, const char *clause);

/* The scope of a block that a whole team, or all teams, run. What it owns, they own together, and
   no two of those places overlap. */
Scope share_block(const Scope *s, const Construct *c);

typedef struct {
  Liberties may;
  unsigned levels;    /* of parallel regions that the construct opens */
  unsigned length;    /* in statements */
  bool is_one_region; /* in place of statements */
} Body;

/* Adds the loop and its body to the construct. */
void share_loop(const Scope *s, const Construct *c, const Loop *loop, Body body);

/* Moves about half of the owned places, which must not overlap, to a second scope. */
Scope split_rights(Scope *s);
