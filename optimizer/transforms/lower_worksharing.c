/* lower-worksharing: `distribute` and `for` without the runtime.

     __kmpc_for_static_init(&lower, &upper, ...)    becomes    i = thread; i < n; i += threads

   A combined construct with the default schedules becomes one grid-stride loop. Every schedule that
   a program names deals out the same iterations as before; dynamic and guided ones draw their
   chunks from a counter in shared memory. Legal everywhere: where the context is not known, the new
   code asks the runtime for the thread's number. */
#include "optimizer/lowering/lowering.h"
#include "optimizer/passes.h"

bool lower_worksharing(Program *program) {
  bool changed = false;
  /* Callers first, so that a distribute loop finds its region's loop as Clang wrote it. */
  List *functions = all_functions(program);
  for (unsigned i = functions->len; i-- > 0;) {
    const Function *function = functions->pdata[i];
    if (function->effects & EFFECT_STATE && function->context.levels) {
      changed |= lower_static_loops(program, function);
      changed |= lower_dispatched_loops(program, function);
    }
  }
  return changed;
}
