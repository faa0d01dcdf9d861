/* Whatever is switched off, the program has to be right. This step replaces the uses of LLVM 19's
   runtime that are known to go wrong; docs/transforms.md lists them. */
#include "optimizer/analyses/modes.h"
#include "optimizer/analyses/pointers.h"
#include "optimizer/lowering/lowering.h"
#include "optimizer/passes.h"

static bool is_whole_spmd_team(Program *program, Context context) {
  return context.levels == OUTERMOST && !context.narrowed &&
         mode_of(context.kernel) != MODE_GENERIC && !may_change_settings(program, context.kernel);
}

/* In SPMD mode the runtime takes a region of one thread to be active. */
static bool repair_active_level(Builder builder, Value function) {
  g_autoptr(List) queries = calls_in(function, OP_GET_ACTIVE_LEVEL);
  EACH_IN (Value, query, queries) {
    Value one = int32(before(builder, query), 1);
    Value size = call_named(builder, name_of_op(OP_GET_TEAM_SIZE), LLVMTypeOf(one), &one, 1);
    replace_and_erase(query,
                      LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntSGT, size, one, ""),
                                    LLVMTypeOf(query), ""));
  }
  return queries->len;
}

/* The runtime's dynamic schedules, and in SPMD mode its reductions, wait for the whole block. */
static bool repair_function(Program *program, const Function *function) {
  Context context = function->context;
  if (!context.levels || !(function->effects & EFFECT_STATE))
    return false;
  bool changed = repair_active_level(program->builder, function->value);
  if (is_whole_spmd_team(program, context))
    return changed;
  changed |= lower_dispatched_loops(program, function);
  if (context.kernel && mode_of(context.kernel) == MODE_GENERIC)
    return changed;
  g_autoptr(List) reductions = calls_in(function->value, OP_RUNTIME_REDUCE);
  EACH_IN (Value, call, reductions) {
    changed |= lower_reduction(program, call, context);
  }
  return changed;
}

/* Clang shuffles a piece of one or two bytes as four, and then stores all four. */
static void narrow_shuffle(Builder builder, Value store) {
  Value shuffled = LLVMGetOperand(store, 0);
  Value widened = op_of(shuffled) == OP_SHUFFLE ? LLVMIsACastInst(argument_at(shuffled, 0)) : NULL;
  if (widened)
    LLVMSetOperand(store, 0,
                   LLVMBuildTruncOrBitCast(before(builder, store), shuffled,
                                           LLVMTypeOf(LLVMGetOperand(widened, 0)), ""));
}

/* Inlined into a path that has one thread, it names a count that ptxas refuses. */
static void keep_barrier_apart(Value call) { add_attribute(call, "noinline"); }

/* For the reductions that are left to the runtime. Their helpers also read a variable in pieces of
   8 bytes, whatever its alignment. */
static void repair_helpers(Program *program, const Function *function) {
  g_autoptr(List) reductions = calls_in(function->value, OP_RUNTIME_REDUCE);
  g_ptr_array_extend_and_steal(reductions, calls_in(function->value, OP_RUNTIME_REDUCE_TEAMS));
  if (!reductions->len && !is_runtime_helper(function->value))
    return;
  EACH_IN (Value, call, reductions) {
    repair_warp_copy(program, call);
  }
  const Kernel *kernel = function->context.kernel;
  EACH_INSTRUCTION (instruction, function->value) {
    if (LLVMIsAAllocaInst(instruction) && size_of_variable(program, instruction) > 1)
      LLVMSetAlignment(instruction, MAX(LLVMGetAlignment(instruction), 8));
    else if (LLVMIsAStoreInst(instruction))
      narrow_shuffle(program->builder, instruction);
    else if (op_of(instruction) == OP_RUNTIME_BARRIER &&
             (!kernel || mode_of(kernel) == MODE_GENERIC))
      keep_barrier_apart(instruction);
  }
}

/* The host adds a warp for the main thread, and then cuts the block back to the kernel's limit. */
static void make_room_for_main_thread(const Program *program, Kernel *kernel) {
  int64_t limit = setting_of(kernel, SETTING_MAX_THREADS);
  if (limit > 0 && limit < program->target->default_threads)
    set_setting(kernel, SETTING_MAX_THREADS, MIN(limit + kernel->warp_size, MAX_BLOCK_THREADS));
}

static bool may_meet_in_part(Program *program, const Kernel *kernel) {
  if (!(facts_of(program, kernel->function)->effects & EFFECT_MEETS))
    return false;
  g_autoptr(List) functions = reachable_from(program, kernel);
  EACH_IN (Function *, function, functions) {
    EACH_INSTRUCTION (call, function->value) {
      Op op = op_of(call);
      Value threads = op == OP_PARALLEL      ? argument_at(call, PARALLEL_THREADS)
                      : op == OP_REGION_SIZE ? argument_at(call, 2)
                                             : NULL;
      if (threads && !is_constant(threads, -1))
        return true;
    }
  }
  return may_change_settings(program, kernel);
}

bool repair(Program *program) {
  g_autoptr(List) partial = list_new();
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (mode_of(kernel) == MODE_GENERIC)
      make_room_for_main_thread(program, kernel);
    else if (may_meet_in_part(program, kernel))
      list_add(partial, kernel);
  }
  bool changed = partial->len;
  EACH_IN (Function *, function, all_functions(program)) {
    changed |= repair_function(program, function);
    repair_helpers(program, function);
  }
  lockstep_repair_stack_atomics(program->module);
  EACH_IN (Kernel *, kernel, partial) {
    after(program->builder, init_call_of(kernel));
    OWN(program, OP_PREPARE_BARRIER);
  }
  if (changed)
    run_passes(program->module, "globaldce");
  return changed;
}
