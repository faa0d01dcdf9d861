/* Parallel regions, and the worksharing constructs in them. */
#pragma once

#include "tests/generator/sharing.h"

/* These two return false, and add nothing, if the scope has no room. */
bool add_region(Scope *s);

/* A worksharing construct outside any region, which binds to a team of one. */
bool add_orphan(Scope *s);

/* Statements that all threads of a team run, for a scope from share_block(). They end in a barrier.
   Orphaned constructs take no data-sharing clauses. */
void add_phases(Scope *s, unsigned length, bool orphaned);

/* Adds `parallel`, or a directive that ends in it, and its block. */
void add_parallel_block(const Scope *s, const Construct *c);

/* Adds a loop and its body to a combined construct that ends in `parallel for [simd]`. */
void add_parallel_loop(const Scope *s, Construct *c, const Loop *loop, bool simd);

/* A loop for a construct to share, with the number of loops to collapse. */
Loop shared_loop(const Scope *s, bool of_teams);
void add_collapse(const Scope *s, const Construct *c, const Loop *loop);

/* A count of threads that is seldom a whole number of warps. */
int odd_thread_count(Generator *g);
