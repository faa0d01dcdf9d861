/* Makes the fitted versions that size-launch has planned. Each is a copy of its kernel whose calls
   of our device code are told more. */
#include "common/fitted.h"
#include "optimizer/lowering/library.h"
#include "optimizer/passes.h"

static unsigned shape_of(Fit fit) {
  return fit.flags | (takes_launch_words(&fit) ? 0 : fit.max_team) << SHAPE_TEAM_SHIFT |
         fit.block_threads << SHAPE_BLOCK_SHIFT;
}

/* `copies` maps a shared variable to the one that has room for all teams of a block. */
static void multiply_team_local(Program *program, Value call, unsigned teams, Map *copies) {
  Value single = argument_at(call, 1);
  if (!map_get(copies, single)) {
    g_autofree char *name = g_strconcat(name_of(single), ".each", NULL);
    uint64_t size = LLVMConstIntGetZExtValue(argument_at(call, 2)) * teams;
    map_put(copies, single, add_shared_global(program, name, size, LLVMGetAlignment(single)));
  }
  LLVMSetOperand(call, 1, map_get(copies, single));
}

static void add_version(Program *program, const Kernel *kernel) {
  Fit fit = kernel->fit;
  Kernel copy =
      copy_kernel(program, kernel, FITTED_SUFFIX, takes_launch_words(&fit) ? WORD_COUNT : 0);
  if (fit.block_threads)
    set_setting(&copy, SETTING_MAX_THREADS, fit.block_threads);
  program->target->declare_kernel(copy.function, (unsigned)setting_of(&copy, SETTING_MAX_THREADS));
  g_autoptr(Map) copies = map_new();
  EACH_INSTRUCTION (call, copy.function) {
    if (!is_own(op_of(call)))
      continue;
    Value shape = argument_at(call, 0);
    LLVMSetOperand(
        call, 0,
        LLVMConstInt(LLVMTypeOf(shape), LLVMConstIntGetZExtValue(shape) | shape_of(fit), false));
    if (op_of(call) == OP_TEAM_LOCAL && fit.flags & SHAPE_PACKED)
      multiply_team_local(program, call, fit.block_threads / fit.min_team, copies);
  }
}

void add_fitted_versions(Program *program) {
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (has_fitted_version(&kernel->fit))
      add_version(program, kernel);
  }
}

/* Inlining leaves only the calls that a version's shape leads to. */
void pass_launch_words(Program *program) {
  Value word = LLVMGetNamedFunction(program->module, OWN_PREFIX "launch_word");
  if (!word)
    return;
  EACH_USER (call, word) {
    Value function = function_of(call);
    unsigned index = LLVMCountParams(function) - WORD_COUNT +
                     (unsigned)LLVMConstIntGetZExtValue(argument_at(call, 0));
    g_assert(g_str_has_suffix(name_of(function), FITTED_SUFFIX));
    replace_and_erase(call, LLVMBuildTrunc(before(program->builder, call),
                                           LLVMGetParam(function, index), LLVMTypeOf(call), ""));
  }
  LLVMDeleteFunction(word);
}
