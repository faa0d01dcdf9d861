/* The last step. Each call of our device code is told what is known where it stands, and is
 * inlined. */
#include "optimizer/analyses/modes.h"
#include "optimizer/lowering/library.h"
#include "optimizer/passes.h"

static unsigned shape_at(Program *program, const Function *function, Value call) {
  Context context = context_at(function, call);
  const Kernel *kernel = context.kernel;
  unsigned shape = (kernel ? kernel->warp_size : program->target->warp_size(function->value)) == 64
                       ? SHAPE_WAVE64
                       : 0;
  if (!kernel)
    return shape;
  shape |= mode_of(kernel) == MODE_GENERIC ? SHAPE_GENERIC : SHAPE_SPMD;
  if (mode_of(kernel) != kernel->original_mode)
    shape |= SHAPE_CONVERTED;
  if (context.levels == OUTERMOST)
    shape |= SHAPE_OUTERMOST;
  if (context.levels == OUTERMOST && !context.narrowed && !may_change_settings(program, kernel))
    shape |= SHAPE_WHOLE_TEAM;
  return shape;
}

/* Wherever a kernel may be in SPMD mode, or be given a small block, regions open through our code.
 */
static Value reroute_region(Program *program, Value call, Context context) {
  Builder builder = before(program->builder, call);
  Value own = OWN(program, OP_OPEN_REGION, int32(builder, context.levels == SEQUENTIAL),
                  argument_at(call, PARALLEL_LOCATION), argument_at(call, PARALLEL_IF),
                  argument_at(call, PARALLEL_THREADS), argument_at(call, PARALLEL_BODY),
                  argument_at(call, PARALLEL_WRAPPER), argument_at(call, PARALLEL_ARGUMENTS),
                  argument_at(call, PARALLEL_COUNT));
  LLVMInstructionEraseFromParent(call);
  return own;
}

static void bind_function(Program *program, const Function *function) {
  EACH_INSTRUCTION (call, function->value) {
    const RuntimeFunction *entry = runtime_call(call);
    if (is_call(call) && function->effects & EFFECT_MEETS &&
        effects_of(program, call) & (EFFECT_MEETS | EFFECT_TEAM)) {
      set_metadata(call, "noalias", NULL);
      set_metadata(call, "alias.scope", NULL);
    }
    bool opens = entry && entry->op == OP_PARALLEL && function->context.levels & SEQUENTIAL;
    if (!opens && !(entry && is_own(entry->op)))
      continue;
    unsigned shape = shape_at(program, function, call);
    Value own = opens ? reroute_region(program, call, function->context) : call;
    LLVMSetOperand(own, 0, LLVMConstInt(LLVMTypeOf(argument_at(own, 0)), shape, false));
  }
  if (function->effects & (EFFECT_MEETS | EFFECT_REGION))
    admit_synchronization(function->value);
}

static void publish_thread_limits(const Program *program) {
  g_autoptr(Map) limits = map_new();
  EACH_IN (Kernel *, kernel, program->kernels) {
    int64_t limit = setting_of(kernel, SETTING_MAX_THREADS);
    if (limit != kernel->original_max_threads)
      map_put(limits, kernel->function, GUINT_TO_POINTER(limit));
  }
  program->target->set_max_threads(program->module, limits);
}

/* LLVM 19's argument promotion loads through a recursive function's pointer once for all its
   activations, even if the memory changes between them. It leaves a `used` function alone. */
static void protect_recursion(Program *program) {
  g_autoptr(List) recursive = list_new();
  EACH_IN (Function *, function, all_functions(program)) {
    if (function->recursive && function->context.levels && has_pointer_parameter(function->value))
      list_add(recursive, function->value);
  }
  if (recursive->len)
    mark_as_used(program->module, recursive);
}

bool bind_library(Program *program) {
  EACH_IN (Function *, function, all_functions(program)) {
    bind_function(program, function);
  }
  protect_recursion(program);
  publish_thread_limits(program);
  add_fitted_versions(program);
  link_library(program);
  pass_launch_words(program);
  return true;
}
