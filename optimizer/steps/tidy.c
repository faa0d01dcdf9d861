/* Clean-up between transforms, by LLVM's passes. None of them looks through memory that another
   thread may change. */
#include "optimizer/passes.h"

static void clean(Program *program, const char *pipeline) {
  forget_analyses(program);
  run_passes(program->module, pipeline);
  EACH_FUNCTION (function, program->module) {
    const RuntimeFunction *entry = runtime_function(function);
    if (!entry || !is_query(entry->op))
      continue;
    EACH_USER (call, function) {
      if (is_query(op_of(call)) && !LLVMGetFirstUse(call))
        LLVMInstructionEraseFromParent(call);
    }
  }
  program->untidy = false;
}

bool tidy(Program *program) {
  if (program->untidy)
    clean(program, "always-inline,globaldce,function(sroa,early-cse,simplifycfg,dce)");
  return false;
}

/* With its test at the end, a loop that lower-worksharing made run once is no loop any more, and a
   barrier on a back edge is not paid for by the last iteration. Clang's own form of loop has to
   be recognised before this. */
bool rotate_loops(Program *program) {
  clean(program, "globaldce,function(sroa,loop(loop-rotate),instsimplify,simplifycfg,adce)");
  return false;
}
