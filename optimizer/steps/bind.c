/* The last step. Each call of our device code is told what is known where it stands, and is
 * inlined. */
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
  if (context.levels == OUTERMOST && !context.narrowed &&
      !(facts_of(program, kernel->function)->effects & EFFECT_SETTINGS))
    shape |= SHAPE_WHOLE_TEAM;
  if (kernel->packs)
    shape |= SHAPE_PACKS | (kernel->packed_threads ? g_bit_storage(kernel->packed_threads) : 0)
                               << SHAPE_LOG_SHIFT;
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

static void change_shapes(Value function, unsigned set, unsigned cleared) {
  EACH_INSTRUCTION (call, function) {
    Value shape = is_own(op_of(call)) ? argument_at(call, 0) : NULL;
    if (shape)
      LLVMSetOperand(call, 0,
                     LLVMConstInt(LLVMTypeOf(shape),
                                  (LLVMConstIntGetZExtValue(shape) | set) & ~cleared, false));
  }
}

/* A kernel that may be packed tests for that once, and then runs one of two versions. */
static void make_two_versions(Program *program, const Kernel *kernel) {
  Value function = kernel->function;
  g_autofree char *name = g_strconcat(name_of(function), ".packed", NULL);
  Value packed = clone_function(program->builder, function, name);
  LLVMSetFunctionCallConv(packed, LLVMCCallConv);
  remove_attribute(packed, LLVMAttributeFunctionIndex, "noinline");
  add_attribute(packed, "alwaysinline");
  change_shapes(packed, SHAPE_IS_PACKED, 0);
  change_shapes(function, 0, SHAPE_PACKS);

  Builder builder = at_entry(program->builder, function);
  Value is_packed = OWN(program, OP_IS_PACKED);
  LLVMSetOperand(is_packed, 0, int32(builder, SHAPE_PACKS));
  g_autofree Value *arguments = g_new(Value, LLVMCountParams(function));
  LLVMGetParams(function, arguments);
  Value call = build_call(builder, packed, arguments, LLVMCountParams(function));
  Value jump =
      LLVMGetBasicBlockTerminator(build_if(builder, is_packed, call, LLVMGetNextInstruction(call)));
  LLVMBuildRetVoid(before(builder, jump));
  LLVMInstructionEraseFromParent(jump);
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
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (kernel->packs)
      make_two_versions(program, kernel);
  }
  protect_recursion(program);
  publish_thread_limits(program);
  link_library(program);
  return true;
}
