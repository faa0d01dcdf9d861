#include "harness/sim/ir/runtime.h"

#include "harness/sim/ir/layout.h"

#include <stdio.h>
#include <sys/param.h>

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

static bool is_pointer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }

/* Dynamic schedules test a pointer in all threads and set it in one, with no barrier between. On
   hardware the malloc or free before the store is slow enough to hide that. */
bool is_late_store(const Module *module, LLVMValueRef store) {
  LLVMValueRef address = LLVMGetOperand(store, 1);
  if (module->packed)
    return space_of_type(LLVMTypeOf(address)) == SPACE_SHARED &&
           is_pointer(LLVMTypeOf(LLVMGetOperand(store, 0)));
  return g_str_equal(variable_name(address), DISPATCH_STATES);
}

/* Private shared variables of the runtime, which no other code can name. A packed module, which
   Lockstep never makes, has lost the names, so there they are known by their types. */
typedef struct {
  const char *name, *symbol, *type;
  uint32_t start, end;
  bool points_to_table; /* of a pointer for each thread, on the heap: that is the runtime's too */
} Racy;

static const Racy racy[] = {
    {"ThreadStates", "_ZN4ompx5state12ThreadStatesE", NULL, 0, 8, true},
    {"ThreadDST", DISPATCH_STATES, NULL, 0, 8, true},
    {"TeamState.HasThreadState", "_ZN4ompx5state9TeamStateE", "struct.ompx::state::TeamStateTy", 32,
     36, false},
};

typedef struct {
  const Segment *segment;
  Address address;
} Race;

/* Whether a race is on the variable that lies at `offset` in a shared segment. */
static bool covers(const Racy *entry, const Segment *shared, uint64_t offset, Race race) {
  uint64_t within = race.address - shared->address - offset;
  if (shared == race.segment)
    return within >= entry->start && within < entry->end;
  uint64_t table_size = launch.thread_count * sizeof(Address);
  return entry->points_to_table && race.segment->origin == ORIGIN_HEAP &&
         roundup(race.segment->size, 16) == roundup(table_size, 16) &&
         !memcmp(shared->bytes + offset, &race.segment->address, sizeof(Address));
}

static bool has_type(const Racy *entry, LLVMTypeRef type) {
  if (!entry->type)
    return is_pointer(type) && space_of_type(type) == SPACE_HOST;
  return LLVMGetTypeKind(type) == LLVMStructTypeKind &&
         g_strcmp0(LLVMGetStructName(type), entry->type) == 0;
}

static bool is_on(const Racy *entry, const Block *block, unsigned index, Race race) {
  const Module *module = launch.kernel->module;
  const SharedVariable *variable = &g_array_index(launch.kernel->shared, SharedVariable, index);
  if (!module->packed || !variable->size)
    return g_str_equal(variable->name, entry->symbol) &&
           covers(entry, &block->shared[index], 0, race);
  LLVMTypeRef type = LLVMGlobalGetValueType(variable->variable);
  for (unsigned i = 0; i < member_count(type); i++)
    if (has_type(entry, member_type(type, i)) &&
        covers(entry, &block->shared[index], member_offset(module, type, i), race))
      return true;
  return false;
}

bool excuse_runtime_race(const Block *block, const Segment *segment, Address address) {
  static bool noted[G_N_ELEMENTS(racy)];
  for (unsigned i = 0; i < block->touched_count; i++)
    for (unsigned entry = 0; entry < G_N_ELEMENTS(racy); entry++) {
      if (!is_on(&racy[entry], block, block->touched[i], (Race){segment, address}))
        continue;
      bool nameless = launch.kernel->module->packed && !racy[entry].type;
      if (!noted[entry])
        fprintf(stderr, "lockstep-sim: note: LLVM's device runtime has a known race on its %s\n",
                nameless ? "ThreadStates or ThreadDST" : racy[entry].name);
      return noted[entry] = true;
    }
  return false;
}
