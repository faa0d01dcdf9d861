/* spmdize: every thread runs a generic kernel's sequential part, and none waits in a state machine.

     x = a[i]; b[i] = x; n = next();    becomes    x = a[i];
                                                   barrier; if (main) { b[i] = x; slot = next(); }
   barrier; n = slot;

   Code without side effects is replicated. The rest is guarded, and what other threads need of its
   results is broadcast. Each guard gets a barrier on both sides, since others may still have to
   read what it overwrites; eliminate-barriers removes those that are not needed. Legal unless the
   sequential part runs code that may open a region out of our sight, or changes the runtime's
   settings: see spmd_obstacle(). */
#include "optimizer/analyses/modes.h"
#include "optimizer/lowering/lowering.h"
#include "optimizer/passes.h"
#include "optimizer/transforms/group_guards.h"

/* After this many, a function's later guards reuse its broadcast slots. */
enum { MAX_SLOTS = 128 };

typedef struct {
  Program *program;
  Value function;
  Set *guarded; /* the instructions of all its guards */
  List *slots;
  unsigned next_slot;
} Converter;

static Value slot_for(Converter *converter, Type type) {
  enum { SLOT_BYTES = 8 };
  Program *program = converter->program;
  uint64_t size = LLVMABISizeOfType(program->layout, type);
  if (size > SLOT_BYTES)
    return add_team_local(program, converter->function, "broadcast", size,
                          LLVMABIAlignmentOfType(program->layout, type));
  if (converter->next_slot == converter->slots->len)
    list_add(converter->slots,
             add_team_local(program, converter->function, "broadcast", SLOT_BYTES, SLOT_BYTES));
  return converter->slots->pdata[converter->next_slot++];
}

typedef struct {
  Set *inside;
  Block head, last, tail; /* before the guard, at its end, and after it */
  Value barrier;
} Exit;

/* Gives the code after a guard a value from inside it. Other guards get it in a register. */
static void export_value(Converter *converter, const Exit *exit, Value value) {
  Builder builder = converter->program->builder;
  g_autoptr(List) users = list_new();
  bool for_all = false;
  EACH_USER (user, value) {
    if (set_has(exit->inside, user))
      continue;
    list_add(users, user);
    for_all |= !set_has(converter->guarded, user);
  }
  if (!users->len)
    return;
  Type type = LLVMTypeOf(value);
  Value outside;
  if (for_all) {
    Value slot = slot_for(converter, type);
    LLVMBuildStore(at_end(builder, exit->last), value, slot);
    outside = LLVMBuildLoad2(after(builder, exit->barrier), type, slot, name_of(value));
  } else {
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, LLVMGetFirstInstruction(exit->tail));
    outside = LLVMBuildPhi(builder, type, name_of(value));
    LLVMAddIncoming(outside, (Value[]){value, LLVMGetPoison(type)},
                    (Block[]){exit->last, exit->head}, 2);
  }
  EACH_IN (Value, user, users) {
    replace_operand(user, value, outside);
  }
}

static void place_guard(Converter *converter, const Guard *guard) {
  Program *program = converter->program;
  Builder builder = program->builder;
  before(builder, LLVMValueIsBasicBlock(guard->last)
                      ? first_non_phi(LLVMValueAsBasicBlock(guard->last))
                      : LLVMGetNextInstruction(guard->last));
  g_autoptr(Set) inside = set_new();
  Exit exit = {inside, .barrier = OWN(program, OP_TEAM_BARRIER)};
  before(builder, guard->first);
  OWN(program, OP_TEAM_BARRIER);
  Value is_main = OWN(program, OP_IS_MAIN);
  build_if(builder, is_main, guard->first, exit.barrier);
  exit.head = LLVMGetInstructionParent(is_main);
  exit.tail = LLVMGetInstructionParent(exit.barrier);
  exit.last = LLVMGetPreviousBasicBlock(exit.tail);

  if (converter->next_slot >= MAX_SLOTS)
    converter->next_slot = 0;
  EACH_IN (Value, instruction, guard->instructions) {
    set_add(inside, instruction);
  }
  EACH_IN (Value, instruction, guard->instructions) {
    export_value(converter, &exit, instruction);
  }
}

static unsigned guard_function(Program *program, const Function *function) {
  g_auto(Roles) roles = roles_in(program, function);
  g_autoptr(List) guards = plan_guards(&roles, is_enabled(program, GROUP_GUARDS));
  g_autoptr(Set) guarded = set_new();
  g_autoptr(List) slots = list_new();
  Converter converter = {program, function->value, guarded, slots, 0};
  EACH_IN (Guard *, guard, guards) {
    EACH_IN (Value, instruction, guard->instructions) {
      set_add(guarded, instruction);
    }
  }
  /* From the end, so that splitting a long block stays linear. */
  for (unsigned i = guards->len; i-- > 0;)
    place_guard(&converter, guards->pdata[i]);
  g_autoptr(List) regions = calls_in(function->value, OP_PARALLEL);
  EACH_IN (Value, call, regions) {
    drop_wrapper(call);
  }
  return guards->len;
}

static void share_variables(Program *program, const Function *function, uint64_t *room) {
  g_auto(Roles) roles = roles_in(program, function);
  /* A guard would end a variable's life for one thread only. */
  EACH_INSTRUCTION (mark, function->value) {
    if (calls_intrinsic(mark, "llvm.lifetime.") && context_at(function, mark).levels == SEQUENTIAL)
      LLVMInstructionEraseFromParent(mark);
  }
  EACH_IN (Value, variable, roles.must_share) {
    uint64_t size = size_of_variable(program, variable);
    unsigned alignment = alignment_of_variable(program, variable);
    if (function->recursive || size + alignment > *room) {
      move_to_heap(program, variable);
    } else {
      *room -= size + alignment;
      replace_variable(
          program, variable,
          add_team_local(program, function->value, name_of(variable), size, alignment));
    }
  }
}

bool spmdize(Program *program) {
  g_autoptr(List) kernels = list_new();
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (mode_of(kernel) == MODE_GENERIC && !spmd_obstacle(program, kernel))
      list_add(kernels, kernel);
  }
  bool has_new_regions = false;
  EACH_IN (Kernel *, kernel, kernels) {
    has_new_regions |= is_enabled(program, GROUP_GUARDS) && share_store_loops(program, kernel);
  }
  if (has_new_regions)
    forget_analyses(program);
  EACH_IN (Kernel *, kernel, kernels) {
    g_autoptr(List) functions = replicated_functions(program, kernel);
    uint64_t room = shared_room(program, kernel);
    EACH_IN (Function *, function, functions) {
      share_variables(program, function, &room);
    }
  }
  if (!kernels->len)
    return false;
  forget_analyses(program);
  EACH_IN (Kernel *, kernel, kernels) {
    g_autoptr(List) functions = replicated_functions(program, kernel);
    EACH_IN (Function *, function, functions) {
      kernel->guards += guard_function(program, function);
    }
    set_setting(kernel, SETTING_MODE, MODE_CONVERTED);
    set_setting(kernel, SETTING_STATE_MACHINE, 0);
  }
  forget_analyses(program);
  run_passes(program->module, "globaldce");
  return true;
}
