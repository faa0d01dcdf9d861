/* A variable on the stack has one copy a thread. Either every thread writes its copy, or the main
   thread alone uses its own, from inside guards. Where neither works it has to be shared. */
#include "optimizer/analyses/roles.h"

#include "optimizer/analyses/modes.h"
#include "optimizer/analyses/pointers.h"

static bool is_sequential(const Roles *roles, Value instruction) {
  return context_at(roles->function, instruction).levels == SEQUENTIAL;
}

static Role own_role(const Roles *roles, Value instruction) {
  Program *program = roles->program;
  Effects effects = visible_effects_of(program, instruction);
  if (!is_sequential(roles, instruction) || effects & EFFECT_TEAM ||
      LLVMIsAReturnInst(instruction) || LLVMIsAAllocaInst(instruction))
    return ROLE_EVERYONE;
  /* Converted itself, for the sake of the settings that unseen code in it may change. */
  if (effects & EFFECT_SETTINGS && is_followed(program, instruction))
    return ROLE_EVERYONE;
  if (!(effects & (EFFECT_WRITES | EFFECT_ORDERS | EFFECT_HARDWARE | EFFECT_HEAP)))
    return ROLE_EITHER;
  bool trusted = is_call(instruction) && !is_followed(program, instruction) &&
                 assumes(instruction, "ompx_spmd_amenable");
  return trusted ? ROLE_EVERYONE : ROLE_GUARDED;
}

static bool is_used_in_sequential_part(const Roles *roles, Value pointer) {
  EACH_USER (user, pointer) {
    if (LLVMIsAAddrSpaceCastInst(user) || LLVMIsAGetElementPtrInst(user)
            ? is_used_in_sequential_part(roles, user)
            : is_sequential(roles, user))
      return true;
  }
  return false;
}

typedef struct {
  bool replicated, guarded, shared;
} Demands;

static void add_demands(const Roles *roles, const List *accesses, bool writes, Demands *demands) {
  EACH_IN (Value, access, accesses) {
    Role role = own_role(roles, access);
    bool copies_to_stack =
        !writes && LLVMIsAMemIntrinsic(access) && is_on_stack(argument_at(access, 0));
    demands->replicated |= role == ROLE_EVERYONE || copies_to_stack ||
                           (role == ROLE_EITHER && op_of(access) != OP_NONE);
    demands->guarded |= role == ROLE_GUARDED && writes;
    /* A converted callee cannot tell whose copy it is given. */
    demands->shared |= role == ROLE_EVERYONE && is_sequential(roles, access) &&
                       is_followed(roles->program, access);
  }
}

static void force(Roles *roles, const List *accesses, Role role) {
  EACH_IN (Value, access, accesses) {
    map_put(roles->by_variable, access, GUINT_TO_POINTER(role));
  }
}

static void place_variable(Roles *roles, Value variable) {
  g_auto(Footprint) footprint = footprint_of(roles->program, variable);
  bool holds_captures = footprint.escape && op_of(footprint.escape) == OP_PARALLEL;
  Demands demands = {.replicated = holds_captures,
                     .shared = !holds_captures && (footprint.escape || footprint.indirect)};
  add_demands(roles, footprint.reads, false, &demands);
  add_demands(roles, footprint.writes, true, &demands);
  if (demands.shared || (demands.replicated && demands.guarded)) {
    list_add(roles->must_share, variable);
  } else if (demands.replicated) {
    set_add(roles->replicated, variable);
    force(roles, footprint.writes, ROLE_EVERYONE);
  } else {
    force(roles, footprint.reads, ROLE_GUARDED);
    force(roles, footprint.writes, ROLE_GUARDED);
  }
}

Roles roles_in(Program *program, const Function *function) {
  Roles roles = {program, function, map_new(), set_new(), list_new()};
  EACH_INSTRUCTION (variable, function->value) {
    if (LLVMIsAAllocaInst(variable) && is_used_in_sequential_part(&roles, variable))
      place_variable(&roles, variable);
  }
  return roles;
}

void roles_clear(Roles *roles) {
  g_hash_table_unref(roles->by_variable);
  g_hash_table_unref(roles->replicated);
  g_ptr_array_unref(roles->must_share);
}

bool is_own_address(const Roles *roles, Value value) {
  return is_pointer(value) && set_has(roles->replicated, object_of(value));
}

/* A guard may work out such an address for the loads right beside it. */
static bool stays_close(Value address) {
  EACH_USER (user, address) {
    if (LLVMGetInstructionParent(user) != LLVMGetInstructionParent(address) || LLVMIsAPHINode(user))
      return false;
  }
  return !LLVMIsAPHINode(address);
}

Role role_of(const Roles *roles, Value instruction) {
  Role forced = GPOINTER_TO_UINT(map_get(roles->by_variable, instruction));
  if (is_own_address(roles, instruction) && !stays_close(instruction))
    return ROLE_EVERYONE;
  return forced ? forced : own_role(roles, instruction);
}
