#include "optimizer/analyses/work.h"

#include "optimizer/analyses/flow.h"
#include "optimizer/analyses/formulas.h"
#include "optimizer/analyses/modes.h"
#include "optimizer/analyses/pointers.h"

/* In instructions. An inner loop of unknown length is taken to run LOOP_WEIGHT times. */
enum { LOOP_WEIGHT = 8, MAX_DEPTH = 3, BARRIER_COST = 20, EXCHANGE_COST = 50, SHUFFLE_COST = 20 };

static unsigned cost_of(Program *program, Value instruction) {
  if (LLVMIsAPHINode(instruction) || LLVMIsACastInst(instruction) || LLVMIsAAllocaInst(instruction))
    return 0;
  if (op_of(instruction) == OP_REDUCE)
    return SHUFFLE_COST;
  return is_followed(program, instruction) ? facts_of(program, callee_of(instruction))->size : 1;
}

typedef struct {
  List *trip_counts;
  unsigned depth, iteration_cost;
} Region;

static void free_region(void *region) {
  g_ptr_array_unref(((Region *)region)->trip_counts);
  g_free(region);
}

static bool reads_an_array(Value value, unsigned depth) {
  enum { MAX_SEARCH = 8 };
  int64_t offset = 0;
  if (LLVMIsALoadInst(value))
    return LLVMIsAGetElementPtrInst(
        strip_offsets(address_of(value), LLVMGetModuleDataLayout(module_of(value)), &offset));
  if (depth < MAX_SEARCH && (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value)))
    EACH_OPERAND (operand, value) {
      if (reads_an_array(operand, depth + 1))
        return true;
    }
  return false;
}

static void add_loop(Work *work, Value count, unsigned cost) {
  if (!add_formula(work->steps, count, ESTIMATE, (Step){.kind = STEP_LOOP, .value = cost})) {
    Step unknown = {.kind = reads_an_array(count, 0) ? STEP_RAGGED_LOOP : STEP_UNKNOWN_LOOP, .value = cost};
    g_array_append_val(work->steps, unknown);
  }
  if (LLVMIsAConstantInt(count))
    work->longest = MAX(work->longest, LLVMConstIntGetSExtValue(count));
  else
    work->varies = true;
}

static void add_instruction(Program *program, Work *work, Region *region, Value instruction,
                            unsigned depth) {
  unsigned cost = cost_of(program, instruction);
  Op op = op_of(instruction);
  work->size += cost;
  work->wide_cost += op == OP_REDUCE                             ? EXCHANGE_COST
                     : op == OP_TEAM_BARRIER || op == OP_BARRIER ? BARRIER_COST
                                                                 : 0;
  if (is_followed(program, instruction) && effects_of(program, instruction) & EFFECT_TEAM) {
    work->has_regions = true;
    work->is_understood = false;
  }
  if (region && op == OP_TRIP_COUNT)
    list_add(region->trip_counts, argument_at(instruction, 1));
  if (!region || depth <= region->depth) {
    work->cost += cost;
    return;
  }
  for (unsigned level = 1; level < MIN(depth - region->depth, MAX_DEPTH); level++)
    cost *= LOOP_WEIGHT;
  region->iteration_cost += cost;
}

/* Whether a loop's index starts from what a team is dealt. */
static bool is_dealt(Value start, unsigned depth) {
  enum { MAX_SEARCH = 4 };
  if (op_of(start) == OP_BLOCK_BOUNDS || op_of(start) == OP_CHUNK_LOWER)
    return true;
  if (depth < MAX_SEARCH && (LLVMIsAPHINode(start) || LLVMIsAExtractValueInst(start)))
    EACH_OPERAND (operand, start) {
      if (is_dealt(operand, depth + 1))
        return true;
    }
  return false;
}

/* How often a team goes round a loop of its sequential part. */
static void add_repetition(GArray *steps, Block header) {
  Step repeat = {.kind = STEP_REPEAT};
  for (Value phi = LLVMGetFirstInstruction(header); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi))
    if (is_dealt(phi, 0) || add_loop_length(steps, phi, repeat))
      return;
  g_array_append_vals(steps, (Step[]){{STEP_CONSTANT, 64, LOOP_WEIGHT}, repeat}, 2);
}

static bool is_header(Block block, Set *earlier) {
  g_autoptr(List) predecessors = predecessors_of(block);
  EACH_IN (Block, predecessor, predecessors) {
    if (!set_has(earlier, predecessor))
      return true;
  }
  return false;
}

/* Weighs the kernel's code, and finds its regions and the loops around the deepest of them. */
static List *find_regions(Program *program, const Function *function, Work *work,
                          Block around[MAX_DEPTH]) {
  g_autoptr(Map) depths = loop_depths(function->value);
  g_autoptr(List) order = blocks_in_order(function->value);
  g_autoptr(Map) by_begin = map_new();
  g_autoptr(Set) earlier = set_new();
  List *regions = g_ptr_array_new_with_free_func(free_region);
  Block headers[MAX_DEPTH] = {0};
  EACH_IN (Block, block, order) {
    unsigned depth = GPOINTER_TO_UINT(map_get(depths, block));
    if (depth && depth <= MAX_DEPTH && is_header(block, earlier))
      headers[depth - 1] = block;
    set_add(earlier, block);
    EACH_IN_BLOCK (instruction, block) {
      Value begin =
          function->inlined_regions ? map_get(function->inlined_regions, instruction) : NULL;
      add_instruction(program, work, map_get(by_begin, begin), instruction, depth);
      if (op_of(instruction) != OP_REGION_BEGIN)
        continue;
      list_add(regions, g_memdup2(&(Region){list_new(), depth, 0}, sizeof(Region)));
      map_put(by_begin, instruction, regions->pdata[regions->len - 1]);
      if (depth && !around[MIN(depth, MAX_DEPTH) - 1])
        memcpy(around, headers, MIN(depth, MAX_DEPTH) * sizeof(Block));
    }
  }
  return regions;
}

Work work_of(Program *program, const Kernel *kernel) {
  Work work = {g_array_new(false, false, sizeof(Step)), .is_understood = true};
  Block around[MAX_DEPTH] = {0};
  g_autoptr(List) regions =
      find_regions(program, facts_of(program, kernel->function), &work, around);
  for (unsigned depth = 0; depth < MAX_DEPTH && around[depth]; depth++)
    add_repetition(work.steps, around[depth]);
  unsigned loops = 0;
  EACH_IN (Region *, region, regions) {
    work.has_regions = true;
    work.is_understood &= region->trip_counts->len > 0;
    if (kernel->combined)
      work.cost = region->iteration_cost;
    EACH_IN (Value, count, region->trip_counts) {
      if (loops++ < MAX_LOOPS)
        add_loop(&work, count, MAX(region->iteration_cost / region->trip_counts->len, 1));
    }
  }
  return work;
}

void work_clear(Work *work) { g_array_unref(work->steps); }
