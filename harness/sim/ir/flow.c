/* Bourdoncle's weak topological order: the strongly connected components in topological order, each
   ordered in the same way once its head is taken out. It needs no reducible control flow. */
#include "harness/sim/ir/flow.h"

#define PLACED UINT_MAX

typedef struct {
  GHashTable *numbers; /* of the visit to each block; none if it is to be visited */
  GPtrArray *stack;
  GArray *steps;
  unsigned visits;
} Walk;

static unsigned number_of(const Walk *walk, LLVMBasicBlockRef block) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(walk->numbers, block));
}

static void set_number(Walk *walk, LLVMBasicBlockRef block, unsigned number) {
  g_hash_table_insert(walk->numbers, block, GUINT_TO_POINTER(number));
}

static unsigned visit(Walk *walk, LLVMBasicBlockRef block);

/* Returns the earliest visit still open that the block's successors reach. */
static unsigned visit_successors(Walk *walk, LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  unsigned earliest = PLACED;
  for (unsigned i = LLVMGetNumSuccessors(terminator); i-- > 0;) {
    LLVMBasicBlockRef successor = LLVMGetSuccessor(terminator, i);
    unsigned reached = number_of(walk, successor) ?: visit(walk, successor);
    earliest = MIN(earliest, reached);
  }
  return earliest;
}

/* Steps are found from last to first. */
static unsigned visit(Walk *walk, LLVMBasicBlockRef block) {
  unsigned number = ++walk->visits, depth = walk->stack->len;
  g_ptr_array_add(walk->stack, block);
  set_number(walk, block, number);
  unsigned earliest = visit_successors(walk, block);
  if (earliest < number)
    return earliest;
  for (unsigned i = depth; i < walk->stack->len; i++)
    set_number(walk, walk->stack->pdata[i], i == depth ? PLACED : 0);
  g_ptr_array_set_size(walk->stack, (int)depth);
  if (earliest == number) {
    g_array_append_vals(walk->steps, &(FlowStep){block, true}, 1);
    visit_successors(walk, block);
  }
  g_array_append_vals(walk->steps, &(FlowStep){block, false}, 1);
  return PLACED;
}

GArray *order_blocks(LLVMValueRef function) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  g_autoptr(GArray) backwards = g_array_new(false, false, sizeof(FlowStep));
  visit(&(Walk){numbers, stack, backwards, 0}, LLVMGetEntryBasicBlock(function));
  GArray *steps = g_array_sized_new(false, false, sizeof(FlowStep), backwards->len);
  for (unsigned i = backwards->len; i-- > 0;)
    g_array_append_val(steps, g_array_index(backwards, FlowStep, i));
  return steps;
}
