/* lower-worksharing: `distribute` and `for` without the runtime.

     __kmpc_for_static_init(&lower, &upper, ...)    becomes    i = thread; i < n; i += threads

   A combined construct with the default schedules becomes one grid-stride loop. Every schedule that
   a program names deals out the same iterations as before; dynamic and guided ones draw their
   chunks from a counter in shared memory. Legal everywhere: where the context is not known, the new
   code asks the runtime for the thread's number. */
#include "optimizer/lowering/lowering.h"
#include "optimizer/passes.h"

bool lower_worksharing(Program *program) {
  bool changed = lower_all_static_loops(program, NULL);
  EACH_IN (Function *, function, all_functions(program)) {
    if (function->effects & EFFECT_STATE && function->context.levels)
      changed |= lower_dispatched_loops(program, function);
  }
  return changed;
}
