/* state-machine: the workers of a kernel that stays generic call its regions directly.

     the runtime's loop: wait; (*region)()     becomes     wait; if (id == A) a(); else b();

   A region that only this kernel opens is then named by an identifier instead of its address, so it
   can be inlined and no indirect call inflates the kernel's registers. The indirect call stays as a
   last resort if unseen code may open a region. A kernel that opens none gets no loop at all: its
   workers leave at once. Always legal. */
#include "optimizer/analyses/modes.h"
#include "optimizer/lowering/library.h"
#include "optimizer/passes.h"

typedef struct {
  List *wrappers;
  Map *names; /* wrapper -> what the main thread publishes for it */
  List *calls;
  bool open_ended, narrowed;
} Machine;

static void find_regions(Program *program, const Kernel *kernel, Machine *machine) {
  g_autoptr(List) functions = reachable_from(program, kernel);
  EACH_IN (Function *, function, functions) {
    if (!(function->effects & EFFECT_REGION) || !(function->context.levels & SEQUENTIAL))
      continue;
    EACH_INSTRUCTION (call, function->value) {
      if (is_followed(program, call) || !(effects_of(program, call) & EFFECT_REGION))
        continue;
      Value wrapper =
          op_of(call) == OP_PARALLEL ? LLVMIsAFunction(argument_at(call, PARALLEL_WRAPPER)) : NULL;
      if (!wrapper || LLVMCountParams(wrapper) != 2) {
        machine->open_ended = true;
        continue;
      }
      machine->narrowed |= narrows(call);
      list_add(machine->calls, call);
      if (!g_ptr_array_find(machine->wrappers, wrapper, NULL))
        list_add(machine->wrappers, wrapper);
    }
  }
}

static Value name_for(Program *program, Value wrapper) {
  Function *facts = facts_of(program, wrapper);
  if (!facts || !facts->context.kernel)
    return wrapper;
  Type byte = LLVMInt8TypeInContext(LLVMGetModuleContext(program->module));
  g_autofree char *name = g_strconcat(name_of(wrapper), ".id", NULL);
  /* The same address space as the target's other variables. */
  Value id = LLVMAddGlobalInAddressSpace(
      program->module, byte, name,
      LLVMGetPointerAddressSpace(LLVMTypeOf(facts->context.kernel->environment)));
  LLVMSetLinkage(id, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(id, true);
  LLVMSetInitializer(id, LLVMConstNull(byte));
  return LLVMConstPointerCast(id, LLVMTypeOf(wrapper));
}

static Value add_dispatcher(Builder builder, const Kernel *kernel, const Machine *machine) {
  Type nothing = LLVMVoidTypeInContext(context_of(builder));
  Value run = add_helper(
      kernel->function, ".run_region",
      LLVMFunctionType(nothing, (Type[]){pointer_type(builder), int_type(builder, 32)}, 2, false));
  Value region = LLVMGetParam(run, 0),
        arguments[] = {LLVMConstNull(int_type(builder, 16)), LLVMGetParam(run, 1)};
  at_end(builder, append_block(run, ""));
  for (unsigned i = 0; i < machine->wrappers->len; i++) {
    Value wrapper = machine->wrappers->pdata[i];
    Block next = NULL;
    if (machine->open_ended || i + 1 < machine->wrappers->len) {
      Block match = append_block(run, "");
      next = append_block(run, "");
      LLVMBuildCondBr(
          builder, LLVMBuildICmp(builder, LLVMIntEQ, region, map_get(machine->names, wrapper), ""),
          match, next);
      at_end(builder, match);
    }
    build_call(builder, wrapper, arguments, 2);
    LLVMBuildRetVoid(builder);
    if (next)
      at_end(builder, next);
  }
  if (machine->open_ended) {
    Type type =
        LLVMFunctionType(nothing, (Type[]){int_type(builder, 16), int_type(builder, 32)}, 2, false);
    LLVMBuildCall2(builder, type, region, arguments, 2, "");
    LLVMBuildRetVoid(builder);
  }
  return run;
}

static void build_machine(Program *program, Kernel *kernel) {
  g_autoptr(List) wrappers = list_new();
  g_autoptr(List) calls = list_new();
  g_autoptr(Map) names = map_new();
  Machine machine = {wrappers, names, calls, false, false};
  find_regions(program, kernel, &machine);
  set_setting(kernel, SETTING_STATE_MACHINE, 0);
  if (!wrappers->len && !machine.open_ended)
    return;
  EACH_IN (Value, wrapper, wrappers) {
    map_put(names, wrapper, name_for(program, wrapper));
  }
  EACH_IN (Value, call, calls) {
    LLVMSetOperand(call, PARALLEL_WRAPPER, map_get(names, argument_at(call, PARALLEL_WRAPPER)));
  }

  Value init = init_call_of(kernel);
  Value run = add_dispatcher(before(program->builder, init), kernel, &machine);
  Builder builder = after(program->builder, init);
  Value is_worker =
      LLVMBuildICmp(builder, LLVMIntNE, init, LLVMConstAllOnes(LLVMTypeOf(init)), "is_worker");
  Value serve = OWN(program, OP_SERVE, int32(builder, machine.narrowed), run);
  build_if(builder, is_worker, serve, LLVMGetNextInstruction(serve));
}

bool state_machine(Program *program) {
  bool changed = false;
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (mode_of(kernel) == MODE_GENERIC && setting_of(kernel, SETTING_STATE_MACHINE)) {
      build_machine(program, kernel);
      changed = true;
    }
  }
  return changed;
}
