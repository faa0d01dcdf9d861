/* Who runs each instruction of a generic kernel's sequential part once the kernel is SPMD. */
#pragma once

#include "optimizer/analyses/calls.h"

typedef enum {
  ROLE_EITHER,  /* no side effect: every thread may compute it, or only the main one */
  ROLE_GUARDED, /* exactly one thread must run it */
  ROLE_EVERYONE /* every thread must get here, so no guard may hold it */
} Role;

typedef struct {
  Program *program;
  const Function *function;
  Map *by_variable; /* instruction -> the Role that a stack variable forces on it */
  Set *replicated;  /* the allocas of which every thread keeps an equal copy */
  List *must_share; /* the allocas that can be neither replicated nor the main thread's alone */
} Roles;

/* The answers hold once `must_share` is empty. */
Roles roles_in(Program *program, const Function *function);
void roles_clear(Roles *roles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roles, roles_clear)

Role role_of(const Roles *roles, Value instruction);
/* Whether it is an address in a replicated variable, which is no use to another thread. */
bool is_own_address(const Roles *roles, Value value);
