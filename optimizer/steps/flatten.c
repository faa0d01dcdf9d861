/* Makes each kernel's sequential part one function, and each region's body another, so that most
   analyses need not look beyond a function. Recursion, and code that is shared between contexts,
   stay calls. */
#include "optimizer/analyses/modes.h"
#include "optimizer/analyses/pointers.h"
#include "optimizer/lowering/lowering.h"
#include "optimizer/passes.h"

/* In instructions, with all that is inlined into them. */
enum { MAX_HELPER = 1000, MAX_OPENMP_HELPER = 20000, MAX_CALLER = 100000 };

static bool has_assumptions(Value call) {
  return assumes(call, "omp_no_openmp") || assumes(call, "omp_no_parallelism") ||
         assumes(call, "ompx_spmd_amenable");
}

static bool should_inline(const Edge *edge, unsigned size) {
  const Function *callee = edge->callee;
  if (edge->kind != EDGE_CALL || callee->recursive ||
      (callee->effects & EFFECT_UNSEEN && has_assumptions(edge->call)))
    return false;
  Levels levels = callee->context.levels;
  if (callee->effects & EFFECT_CONTEXT) /* a copy for each context is specialize's to give */
    return !(levels & (levels - 1)) && size <= MAX_OPENMP_HELPER;
  return size <= MAX_HELPER && !attribute_of(edge->call, LLVMAttributeFunctionIndex, "noinline") &&
         (callee->effects & (EFFECT_WRITES | EFFECT_HEAP) || has_pointer_parameter(callee->value));
}

bool inline_calls(Program *program) {
  g_autoptr(Map) sizes = map_new();
  EACH_IN (Function *, function, all_functions(program)) {
    unsigned size = function->size;
    if (!is_runtime_helper(function->value) &&
        !attribute_of(function->value, LLVMAttributeFunctionIndex, "optnone"))
      EACH_IN (Edge *, edge, function->edges) {
        unsigned added = GPOINTER_TO_UINT(map_get(sizes, edge->callee));
        if (size + added > MAX_CALLER || !should_inline(edge, added))
          continue;
        remove_attribute(edge->call, LLVMAttributeFunctionIndex, "noinline");
        add_attribute(edge->call, "alwaysinline");
        size += added;
        program->untidy = true;
      }
    map_put(sizes, function, GUINT_TO_POINTER(size));
  }
  return tidy(program);
}

/* In SPMD mode the runtime's barrier waits for the whole block, whatever the region's size. */
static void replace_barrier(Program *program, Value call, Context context) {
  before(program->builder, call);
  if (context.levels & OUTERMOST)
    OWN(program, OP_BARRIER, thread_count(program, context));
  else if (context.levels == SEQUENTIAL && mode_of(context.kernel) != MODE_GENERIC)
    OWN(program, OP_TEAM_BARRIER);
  LLVMInstructionEraseFromParent(call);
}

static bool minds_shape(Value call, Context context) {
  switch (op_of(call)) {
  case OP_GET_THREAD_NUM: /* the one with an argument is Clang's own */
  case OP_GET_NUM_THREADS:
    return context.levels & OUTERMOST && !LLVMGetNumArgOperands(call);
  case OP_MASKED:
  case OP_GET_ACTIVE_LEVEL:
  case OP_GET_ANCESTOR:
  case OP_GET_TEAM_SIZE:
  case OP_GET_THREAD_LIMIT:
  case OP_GET_MAX_THREADS:
  case OP_GET_TEAM_NUM:
  case OP_GET_NUM_TEAMS:
    return true;
  default:
    return false;
  }
}

static void normalize_calls(Program *program, const Function *function) {
  Context context = function->context;
  bool is_helper = is_runtime_helper(function->value);
  EACH_INSTRUCTION (call, function->value) {
    Op op = op_of(call);
    if (context.kernel && minds_shape(call, context))
      context.kernel->minds_shape = true;
    if (context.kernel && (op == OP_GET_THREAD_LIMIT || op == OP_GET_MAX_THREADS))
      context.kernel->minds_limit = true;
    if (op == OP_PARALLEL && context.kernel && context.levels & SEQUENTIAL &&
        !is_constant(argument_at(call, PARALLEL_THREADS), -1))
      context.kernel->names_threads = true;
    if (op == OP_RUNTIME_BARRIER && !is_helper)
      replace_barrier(program, call, context);
    if (op == OP_PARALLEL && context.kernel &&
        (!(context.levels & SEQUENTIAL) || mode_of(context.kernel) != MODE_GENERIC))
      drop_wrapper(call);
  }
}

/* Clang misses some of the variables that the main thread shares with its workers. One whose
   address leaves our sight may be among them. */
static void find_captured(Program *program, const Function *function, List *variables) {
  Kernel *kernel = function->context.kernel;
  if (function->context.levels != SEQUENTIAL || mode_of(kernel) != MODE_GENERIC ||
      !(function->effects & EFFECT_REGION))
    return;
  EACH_IN_BLOCK (variable, LLVMGetEntryBasicBlock(function->value)) {
    if (!LLVMIsAAllocaInst(variable) || !size_of_variable(program, variable))
      continue;
    g_auto(Footprint) footprint = footprint_of(program, variable);
    if (footprint.region || (footprint.escape && op_of(footprint.escape) == OP_NONE))
      list_add(variables, variable);
  }
}

bool flatten(Program *program) {
  EACH_IN (Function *, function, all_functions(program)) {
    if (function->context.levels)
      normalize_calls(program, function);
  }
  forget_analyses(program);
  inline_calls(program);
  g_autoptr(List) variables = list_new();
  EACH_IN (Function *, function, all_functions(program)) {
    find_captured(program, function, variables);
  }
  EACH_IN (Value, variable, variables) {
    move_to_heap(program, variable);
  }
  return variables->len;
}
