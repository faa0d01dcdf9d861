/* lower-reductions: reductions by shuffles, on values in registers.

     __kmpc_nvptx_parallel_reduce_nowait_v2(list, ...)    becomes    shuffles in each warp, and one
                                                                     step through shared memory

   Across teams, each block leaves its value in a slot, and the last to finish combines the slots in
   order. Clang's combiner is kept, so every operator works, user-defined ones too. Left alone: more
   than MAX_REDUCTION_BYTES of variables in one directive. */
#include "optimizer/lowering/lowering.h"
#include "optimizer/passes.h"

bool lower_reductions(Program *program) {
  bool changed = false;
  EACH_IN (Function *, function, all_functions(program)) {
    if (!(function->effects & EFFECT_MEETS) || !function->context.levels)
      continue;
    EACH_INSTRUCTION (call, function->value) {
      Op op = op_of(call);
      if (op == OP_RUNTIME_REDUCE || op == OP_RUNTIME_REDUCE_TEAMS)
        changed |= lower_reduction(program, call, function->context);
    }
  }
  return changed;
}
