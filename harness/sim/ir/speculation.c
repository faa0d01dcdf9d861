#include "harness/sim/ir/speculation.h"

enum { DEEPEST_USE = 4 };

bool has_lost_its_tag(LLVMValueRef access) {
  static const char tag[] = "tbaa", unoptimized[] = "optnone";
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(access));
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(access));
  return !LLVMGetMetadata(access, LLVMGetMDKindIDInContext(context, tag, sizeof tag - 1)) &&
         !LLVMGetEnumAttributeAtIndex(
             function, LLVMAttributeFunctionIndex,
             LLVMGetEnumAttributeKindForName(unoptimized, sizeof unoptimized - 1));
}

/* Whether a value is bound to reach memory or a branch before its block ends. */
static bool is_surely_used(LLVMValueRef value, unsigned depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    bool may_drop_it = opcode == LLVMPHI || opcode == LLVMAnd || opcode == LLVMOr ||
                       (opcode == LLVMSelect && LLVMGetOperand(user, 0) != value);
    if (may_drop_it || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(value))
      continue;
    if (opcode == LLVMStore || opcode == LLVMLoad || opcode == LLVMBr || opcode == LLVMSwitch ||
        is_surely_used(user, depth - 1))
      return true;
  }
  return false;
}

static bool is_in_known_object(LLVMValueRef pointer) {
  while (LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer))
    pointer = LLVMGetOperand(pointer, 0);
  return LLVMIsAConstant(pointer) || LLVMIsAArgument(pointer) || LLVMIsASelectInst(pointer);
}

/* The load by which LLVM keeps a variable in a register through a loop does have a tag. */
static bool starts_a_phi(LLVMValueRef load) {
  for (LLVMUseRef use = LLVMGetFirstUse(load); use; use = LLVMGetNextUse(use))
    if (LLVMIsAPHINode(LLVMGetUser(use)))
      return true;
  return false;
}

bool may_be_speculated(LLVMValueRef load) {
  return LLVMIsALoadInst(load) && is_in_known_object(LLVMGetOperand(load, 0)) &&
         (has_lost_its_tag(load) || starts_a_phi(load)) && !is_surely_used(load, DEEPEST_USE);
}
