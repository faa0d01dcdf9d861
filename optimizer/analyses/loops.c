#include "optimizer/analyses/loops.h"

#include "optimizer/analyses/pointers.h"

bool match_counter(Value phi, Counter *counter) {
  for (unsigned back = 0; back < 2 && LLVMCountIncoming(phi) == 2; back++) {
    Value next = LLVMGetIncomingValue(phi, back);
    if (opcode_of(next) != LLVMAdd || LLVMGetOperand(next, 0) != phi)
      continue;
    EACH_USER (test, next) {
      if (!LLVMIsAICmpInst(test) || LLVMGetOperand(test, 0) != next)
        continue;
      *counter = (Counter){LLVMGetIncomingValue(phi, !back), LLVMGetOperand(next, 1), next, test,
                           LLVMGetOperand(test, 1)};
      return true;
    }
  }
  return false;
}

Schedule schedule_of(Value init_call) {
  enum { MODIFIERS = 3 << 29 };
  Value schedule = argument_at(init_call, STATIC_SCHEDULE);
  return LLVMIsAConstantInt(schedule)
             ? (Schedule)(LLVMConstIntGetZExtValue(schedule) & ~(uint64_t)MODIFIERS)
             : 0;
}

static bool loads(Value value, Value variable) {
  return LLVMIsALoadInst(value) &&
         strip_pointer_casts(address_of(value)) == strip_pointer_casts(variable);
}

static void add_accesses(Value pointer, List *accesses) {
  EACH_USER (user, pointer) {
    if (LLVMIsAAddrSpaceCastInst(user))
      add_accesses(user, accesses);
    else if (address_of(user) == pointer)
      list_add(accesses, user);
  }
}

List *tests_for_last(Value call) {
  g_autoptr(List) accesses = list_new();
  add_accesses(strip_pointer_casts(
                   argument_at(call, op_of(call) == OP_DISPATCH_NEXT ? NEXT_LAST : STATIC_LAST)),
               accesses);
  List *tests = list_new();
  EACH_IN (Value, access, accesses) {
    if (LLVMIsALoadInst(access))
      list_add(tests, access);
  }
  return tests;
}

/* The branch that ends the block, if it stays in a loop while a comparison holds. */
static Value test_in(Block block) {
  Value branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
  Value condition =
      branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
  switch (condition ? LLVMGetICmpPredicate(condition) : LLVMIntEQ) {
  case LLVMIntSLE:
  case LLVMIntULE:
  case LLVMIntSLT:
  case LLVMIntULT:
    return branch;
  default:
    return NULL;
  }
}

static Value compared_by(Value test) {
  Value value = LLVMGetOperand(LLVMGetCondition(test), 0);
  return LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) ? LLVMGetOperand(value, 0) : value;
}

static bool match_index(Value phi, Value start, StaticLoop *loop) {
  Value test = LLVMIsAPHINode(phi) ? test_in(LLVMGetInstructionParent(phi)) : NULL;
  if (!test || compared_by(test) != phi || LLVMCountIncoming(phi) != 2)
    return false;
  unsigned back = LLVMGetIncomingValue(phi, 0) == start;
  *loop = (StaticLoop){phi, test, NULL, LLVMGetIncomingBlock(phi, back)};
  return true;
}

bool match_static_loop(Value init_call, StaticLoop *loop) {
  Value lower = strip_pointer_casts(argument_at(init_call, STATIC_LOWER));
  g_autoptr(List) accesses = list_new();
  add_accesses(lower, accesses);
  Value start = NULL;
  bool steps = false;
  EACH_IN (Value, access, accesses) {
    Value stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
    steps |= stored && opcode_of(stored) == LLVMAdd &&
             loads(LLVMGetOperand(stored, 1), argument_at(init_call, STATIC_STRIDE));
    EACH_USER (user, access) {
      if (match_index(user, access, loop))
        start = access;
    }
  }
  if (!LLVMIsAAllocaInst(lower) || !start)
    return false;
  Value chunk_test = steps ? test_in(LLVMGetInstructionParent(start)) : NULL;
  loop->chunk_test = chunk_test && compared_by(chunk_test) == start ? chunk_test : NULL;
  /* A combined construct's distribute loop steps its bounds in the one loop that it has. */
  return !steps || loop->chunk_test || op_of(init_call) == OP_DISTRIBUTE_INIT;
}

Value region_of_distribute(const Program *program, Value distribute_init) {
  g_autoptr(List) regions = calls_in(function_of(distribute_init), OP_PARALLEL);
  EACH_IN (Value, region, regions) {
    g_autoptr(List) captures = captures_of(program, region);
    Value bound = captures && captures->len >= 2 ? captures->pdata[1] : NULL;
    while (LLVMIsACastInst(bound))
      bound = LLVMGetOperand(bound, 0);
    if (bound && loads(bound, argument_at(distribute_init, STATIC_UPPER)))
      return region;
  }
  return NULL;
}

static bool is_arithmetic(Value value, const Kernel *kernel, unsigned *budget) {
  if (LLVMIsAConstantInt(value))
    return true;
  if (LLVMIsAArgument(value))
    return LLVMGetParamParent(value) == kernel->function && !is_pointer(value);
  if (!*budget || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
                    LLVMIsAICmpInst(value) || LLVMIsASelectInst(value)))
    return false;
  --*budget;
  EACH_OPERAND (operand, value) {
    if (!is_arithmetic(operand, kernel, budget))
      return false;
  }
  return true;
}

bool is_launch_constant(Value value, const Kernel *kernel) {
  return is_arithmetic(value, kernel, &(unsigned){100});
}
