/* Brings Clang's output, at any -O level and with or without -g, into the one form that the
   analyses expect, and finds the kernels. */
#include "optimizer/lowering/library.h"
#include "optimizer/passes.h"

bool is_runtime_helper(Value function) {
  EACH_USER (user, function) {
    Op op = op_of(user);
    if (op == OP_RUNTIME_REDUCE || op == OP_RUNTIME_REDUCE_TEAMS ||
        (op == OP_PARALLEL && argument_at(user, PARALLEL_WRAPPER) == function))
      return true;
  }
  return false;
}

/* With `noalias`, -O3 would carry a value across a barrier, although another thread changes it. */
static void drop_promises(Value function_or_call, unsigned parameters) {
  remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "nosync");
  remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "memory");
  remove_attribute(function_or_call, LLVMAttributeFunctionIndex, "speculatable");
  add_attribute(function_or_call, "convergent");
  for (unsigned index = 1; index <= parameters; index++) {
    remove_attribute(function_or_call, index, "noalias");
    remove_attribute(function_or_call, index, "nocapture");
  }
}

void admit_synchronization(Value function) {
  drop_promises(function, LLVMCountParams(function));
  EACH_USER (call, function) {
    if (callee_of(call) == function)
      drop_promises(call, LLVMGetNumArgOperands(call));
  }
}

static bool has_restricted_pair(Value function) {
  unsigned pointers = 0, restricted = 0;
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    pointers += is_pointer(LLVMGetParam(function, i));
    restricted +=
        attribute_of(function, i + 1, "noalias") && !attribute_of(function, i + 1, "sret");
  }
  /* Clang's own functions have the attribute for reasons of their own. A kernel keeps its own until
     the last step. */
  return pointers > 1 && restricted && !strstr(name_of(function), "omp_outlined") &&
         !only_call_in(function, OP_INIT);
}

/* See analyses/restrict.h. */
static void mark_restricted(Program *program, Value function) {
  Builder builder = at_entry(program->builder, function);
  Value no = int32(builder, 0), call = OWN(program, OP_RESTRICT, no, no);
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    Value parameter = LLVMGetParam(function, i);
    if (!is_pointer(parameter))
      continue;
    Value mark = OWN(program, OP_RESTRICT, call,
                     int32(builder, attribute_of(function, i + 1, "noalias") != NULL));
    Value marked = LLVMBuildInBoundsGEP2(builder, int_type(builder, 8), parameter, &mark, 1, "");
    LLVMReplaceAllUsesWith(parameter, marked);
    LLVMSetOperand(marked, 0, parameter);
  }
  EACH_BLOCK (block, function) {
    if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      continue;
    at_end(builder, block);
    OWN(program, OP_RESTRICT, no, no);
  }
}

/* For AMD, Clang leaves these as calls, and no library has them. */
static void expand_block_move(Builder builder, Value call) {
  Value to = argument_at(call, 0), from = argument_at(call, 1), size = argument_at(call, 2);
  if (op_of(call) == OP_SET_BYTES)
    LLVMBuildMemSet(builder, to, LLVMBuildIntCast2(builder, from, int_type(builder, 8), false, ""),
                    size, 1);
  else
    (op_of(call) == OP_COPY_BYTES ? LLVMBuildMemCpy : LLVMBuildMemMove)(builder, to, 1, from, 1,
                                                                        size);
  replace_and_erase(call, to);
}

static void simplify_call(Program *program, Value call) {
  Op op = op_of(call);
  if (op == OP_PARALLEL) { /* the runtime ignores the thread's number */
    LLVMSetOperand(call, PARALLEL_THREAD,
                   LLVMConstNull(LLVMTypeOf(argument_at(call, PARALLEL_THREAD))));
  } else if (op == OP_CRITICAL || op == OP_END_CRITICAL) { /* the NVPTX runtime lacks its lock */
    before(program->builder, call);
    OWN(program, op == OP_CRITICAL ? OP_LOCK : OP_UNLOCK, argument_at(call, 2));
    LLVMInstructionEraseFromParent(call);
  } else if (op == OP_COPY_BYTES || op == OP_MOVE_BYTES || op == OP_SET_BYTES) {
    expand_block_move(before(program->builder, call), call);
  } else if (op == OP_NOTHING) {
    LLVMInstructionEraseFromParent(call);
  } else if (op == OP_INIT && LLVMGetLinkage(function_of(call)) == LLVMInternalLinkage) {
    add_attribute(function_of(call),
                  "alwaysinline"); /* under -g, the kernel is a shell around it */
  }
}

static void prepare_function(Program *program, const Function *function) {
  if (function->effects & (EFFECT_CONTEXT | EFFECT_HEAP | EFFECT_TEAM) &&
      attribute_of(function->value, LLVMAttributeFunctionIndex, "optnone")) {
    remove_attribute(function->value, LLVMAttributeFunctionIndex, "optnone");
    remove_attribute(function->value, LLVMAttributeFunctionIndex, "noinline");
  }
  if (function->effects & EFFECT_REGION && !(function->effects & EFFECT_UNSEEN) &&
      has_restricted_pair(function->value))
    mark_restricted(program, function->value);
  /* Inlining would turn its `noalias` into metadata on the barriers. */
  if (function->effects & (EFFECT_MEETS | EFFECT_TEAM) && LLVMGetFirstUse(function->value))
    admit_synchronization(function->value);
  /* Region bodies and reduction combiners stay in one piece. */
  if (is_runtime_helper(function->value))
    EACH_IN (Edge *, edge, function->edges) {
      remove_attribute(edge->callee->value, LLVMAttributeFunctionIndex, "alwaysinline");
    }
  EACH_INSTRUCTION (instruction, function->value) {
    simplify_call(program, instruction);
  }
}

bool prepare(Program *program) {
  EACH_IN (Function *, function, all_functions(program)) {
    prepare_function(program, function);
  }
  program->untidy = true;
  tidy(program);
  g_ptr_array_unref(program->kernels);
  program->kernels = find_kernels(program);
  return false;
}
