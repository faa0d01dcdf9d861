/* `restrict` on the parameters of a function that opens regions. The attribute itself has to go,
   since -O3 would carry values across barriers on its word. What it says stays in marks, which
   survive inlining and leave no code:

     call = restrict(0, false)
     p    = p + restrict(call, p is restricted)        for each pointer parameter
     ...
     restrict(0, false)                                before each return */
#pragma once

#include "optimizer/program.h"

/* The first mark of the call that the instruction is sure to run in, or NULL. */
Value marked_call_around(Value instruction);
/* The mark of that call's parameter which the address is an offset from, or NULL. */
Value marked_parameter_of(Value address, Value call);
/* Whether, within one call, what is written through one is not touched through the other. Either
   may be NULL. */
bool are_kept_apart(Value parameter, Value other);
