/* Which stretches of a sequential part go under one guard. */
#pragma once

#include "optimizer/analyses/roles.h"

typedef struct {
  Value first;
  /* It ends after this instruction; or, if that is a block, after the block's phis. */
  Value last;
  List *instructions;
} Guard;

/* The guards in program order. Without `group`, each holds one instruction. With it, independent
   instructions may be moved in front of a guard. */
List *plan_guards(const Roles *roles, bool group);

/* Before guards are planned. Returns whether it changed the kernel. */
bool share_store_loops(Program *program, const Kernel *kernel);
