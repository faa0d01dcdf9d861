/* Helper functions, made when first called and then shared by callers in any context. Each returns
   false, and adds nothing, if the scope has no room. */
#pragma once

#include "tests/generator/scope.h"

/* A call by one thread: direct, through a chosen pointer, or through a table in global memory. */
bool call(Scope *s);

/* A call by the whole team, to a helper whose worksharing constructs bind to the caller's region.
 */
bool call_together(Scope *s);
