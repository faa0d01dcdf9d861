#include "harness/sim/ir/runtime.h"

#include <stdio.h>

#define MEMORY_POOL "__omp_rtl_device_memory_pool"
#define DISPATCH_STATES "_ZL9ThreadDST"

bool is_generic_kernel(LLVMValueRef function) {
  enum { EXECUTION_MODE_FIELD = 2, GENERIC = 1 };
  g_autofree char *name = g_strconcat(name_of(function), "_kernel_environment", NULL);
  LLVMValueRef environment = LLVMGetNamedGlobal(LLVMGetGlobalParent(function), name);
  if (!environment || LLVMIsDeclaration(environment))
    return false;
  LLVMValueRef configuration = LLVMGetAggregateElement(LLVMGetInitializer(environment), 0);
  LLVMValueRef mode = LLVMGetAggregateElement(configuration, EXECUTION_MODE_FIELD);
  return LLVMConstIntGetZExtValue(mode) == GENERIC;
}

static const char *variable_name(LLVMValueRef pointer) {
  while (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast)
    pointer = LLVMGetOperand(pointer, 0);
  return LLVMIsAGlobalVariable(pointer) ? name_of(pointer) : "";
}

bool is_pool_allocation(LLVMValueRef atomic) {
  return g_str_equal(variable_name(LLVMGetOperand(atomic, 0)), MEMORY_POOL);
}

/* The pool is a pointer and a size. With this size, the runtime never finds it exhausted. */
void prepare_runtime_variable(Segment *variable) {
  const uint64_t pool[] = {0, (uint64_t)1 << 62};
  if (g_str_equal(variable->name, MEMORY_POOL) && variable->size == sizeof pool)
    memcpy(variable->bytes, pool, sizeof pool);
}

/* Dynamic schedules test this pointer in all threads and set it in one, with no barrier between.
   On hardware the malloc or free before the store is slow enough to hide that. */
bool is_late_store(LLVMValueRef store) {
  return g_str_equal(variable_name(LLVMGetOperand(store, 1)), DISPATCH_STATES);
}

/* Private shared variables of the runtime, which no other code can name. Where one is a pointer to
   a table on the heap, the table is the runtime's too. */
static const struct {
  const char *symbol, *name;
  uint32_t start, end;
  bool points_to_table;
} racy[] = {
    {DISPATCH_STATES, "ThreadDST", 0, 8, true},
    {"_ZN4ompx5state12ThreadStatesE", "ThreadStates", 0, 8, true},
    {"_ZN4ompx5state9TeamStateE", "TeamState.HasThreadState", 32, 36, false},
};

static bool covers(unsigned entry, const Segment *variable, const Segment *segment,
                   Address address) {
  if (!g_str_equal(variable->name, racy[entry].symbol))
    return false;
  uint64_t offset = address - segment->address;
  if (variable == segment)
    return offset >= racy[entry].start && offset < racy[entry].end;
  return racy[entry].points_to_table && segment->origin == ORIGIN_HEAP &&
         !memcmp(variable->bytes, &segment->address, sizeof(Address));
}

bool excuse_runtime_race(const Block *block, const Segment *segment, Address address) {
  static bool noted[G_N_ELEMENTS(racy)];
  for (unsigned i = 0; i < block->touched_count; i++)
    for (unsigned entry = 0; entry < G_N_ELEMENTS(racy); entry++) {
      if (!covers(entry, &block->shared[block->touched[i]], segment, address))
        continue;
      if (!noted[entry])
        fprintf(stderr, "lockstep-sim: note: LLVM's device runtime has a known race on its %s\n",
                racy[entry].name);
      return noted[entry] = true;
    }
  return false;
}
