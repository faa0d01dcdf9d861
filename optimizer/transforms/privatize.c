/* privatize: regions are inlined, and what they capture lives in every thread's registers.

     n = alloc(); *n = ...; __kmpc_parallel_51(body, {n})     becomes     n = ...; barrier; body;
   barrier

   Inlining is legal in a kernel that ends in SPMD mode, if nothing in it asks the runtime about the
   region. A variable can then be private if all threads would hold the same value: its address goes
   nowhere, and it is written only by the sequential part, which every thread runs, or as the result
   of a reduction, which is then handed to every thread. Large variables stay shared. */
#include "optimizer/analyses/flow.h"
#include "optimizer/analyses/modes.h"
#include "optimizer/analyses/pointers.h"
#include "optimizer/lowering/lowering.h"
#include "optimizer/passes.h"

/* What is indexed by a variable may end up in local memory, once for each thread. */
enum { MAX_BYTES = 512, MAX_INDEXED_BYTES = 128, MAX_ROUNDS = 4 };

/* The body reads its region's size through the parameter that the runtime leaves unused. */
static void pass_size_to(Program *program, Value body) {
  remove_attribute(body, BODY_SPARE + 1, "readnone");
  g_autoptr(List) queries = calls_in(body, OP_THREADS);
  EACH_IN (Value, query, queries) {
    replace_and_erase(query, LLVMBuildLoad2(before(program->builder, query), LLVMTypeOf(query),
                                            LLVMGetParam(body, BODY_SPARE), ""));
  }
}

/* If all regions ask for the same constant number of threads, the team needs no more. With that as
   its limit, each region gets the threads that it got before, and they are the whole team. */
static void absorb_num_threads(Kernel *kernel, const List *regions) {
  Value threads = regions->len ? argument_at(regions->pdata[0], PARALLEL_THREADS) : NULL;
  if (!LLVMIsAConstantInt(threads) || LLVMConstIntGetSExtValue(threads) < 1 ||
      kernel->minds_limit || setting_of(kernel, SETTING_MIN_THREADS) > 1)
    return;
  EACH_IN (Value, call, regions) {
    if (argument_at(call, PARALLEL_THREADS) != threads)
      return;
  }
  int64_t limit = setting_of(kernel, SETTING_MAX_THREADS);
  set_setting(kernel, SETTING_MAX_THREADS,
              MIN(limit > 0 ? limit : MAX_BLOCK_THREADS, LLVMConstIntGetSExtValue(threads)));
  EACH_IN (Value, call, regions) {
    LLVMSetOperand(call, PARALLEL_THREADS, LLVMConstAllOnes(LLVMTypeOf(threads)));
  }
  kernel->names_threads = false;
  kernel->limit_is_asked = true;
}

static void inline_region(Program *program, Value call) {
  pass_size_to(program, argument_at(call, PARALLEL_BODY));
  Builder builder = before(program->builder, call);
  bool narrowed = narrows(call);
  Value size = narrowed ? OWN(program, OP_REGION_SIZE, argument_at(call, PARALLEL_IF),
                              argument_at(call, PARALLEL_THREADS))
                        : OWN(program, OP_TEAM_SIZE);
  OWN(program, OP_TEAM_BARRIER);
  OWN(program, OP_REGION_BEGIN, int32(builder, narrowed));
  Value thread = OWN(program, OP_TEAM_THREAD);
  Value takes_part = LLVMBuildICmp(builder, LLVMIntULT, thread, size, "");
  Value body = call_region_body(program, call, thread, size);
  add_attribute(body, "alwaysinline");
  Value end = OWN(program, OP_REGION_END);
  OWN(program, OP_TEAM_BARRIER);
  LLVMInstructionEraseFromParent(call);
  if (narrowed)
    build_if(builder, takes_part, body, end);
}

/* The code after `if (reduce(...) == 1)`, which adds the total to the original variables. */
typedef struct {
  Value reduce;
  List *writes;
} Combination;

static void free_combination(void *combination) {
  g_ptr_array_unref(((Combination *)combination)->writes);
  g_free(combination);
}

static bool is_plain_write(Program *program, Value instruction) {
  return LLVMIsAMemIntrinsic(instruction) ||
         (LLVMIsAStoreInst(instruction) && effects_of(program, instruction) == EFFECT_WRITES);
}

static Combination *combination_after(Program *program, Value reduce) {
  Value branch = branch_on_result(reduce);
  g_autoptr(List) blocks = branch && op_of(argument_at(reduce, OWN_REDUCE_THREADS)) == OP_TEAM_SIZE
                               ? blocks_under(branch)
                               : NULL;
  if (!blocks)
    return NULL;
  g_autoptr(List) writes = list_new();
  EACH_IN (Block, block, blocks) {
    EACH_IN_BLOCK (instruction, block) {
      if (is_plain_write(program, instruction))
        list_add(writes, instruction);
      else if (effects_of(program, instruction) & ~(Effects)EFFECT_READS)
        return NULL;
    }
  }
  return g_memdup2(&(Combination){reduce, g_steal_pointer(&writes)}, sizeof(Combination));
}

static Value object_written_by(Value write) {
  return object_of(LLVMIsAStoreInst(write) ? address_of(write) : argument_at(write, 0));
}

/* spmdize shares what a converted callee is given, and every thread would then add its total to the
   one copy. */
static bool reaches_converted_callee(Program *program, const Footprint *footprint) {
  EACH_IN (Value, read, footprint->reads) {
    if (is_converted_call(program, read))
      return true;
  }
  return false;
}

/* Maps each variable that could be private to its writes inside regions. */
static void find_candidates(Program *program, const Function *function, Map *candidates,
                            bool *retry) {
  g_autoptr(List) allocations = calls_in(function->value, OP_ALLOC);
  EACH_IN (Value, allocation, allocations) {
    uint64_t size = size_of_variable(program, allocation);
    if (!size || size > MAX_BYTES || context_at(function, allocation).levels != SEQUENTIAL)
      continue;
    g_auto(Footprint) footprint = footprint_of(program, allocation);
    *retry |= footprint.indirect;
    bool possible = !footprint.escape && !footprint.indirect &&
                    !reaches_converted_callee(program, &footprint) &&
                    !(footprint.indexed && size > MAX_INDEXED_BYTES);
    g_autoptr(List) parallel_writes = list_new();
    EACH_IN (Value, write, footprint.writes) {
      possible &= is_plain_write(program, write);
      if (context_at(function, write).levels != SEQUENTIAL)
        list_add(parallel_writes, write);
    }
    if (possible)
      map_put(candidates, allocation, g_steal_pointer(&parallel_writes));
  }
}

/* Every thread may run a combination only if all that it writes is private. */
static bool is_all_private(const Combination *combination, Map *candidates) {
  EACH_IN (Value, write, combination->writes) {
    Value object = object_written_by(write);
    if (!map_get(candidates, object) && !LLVMIsAAllocaInst(object))
      return false;
  }
  return true;
}

static gboolean has_other_writes(void *variable, void *writes, void *allowed) {
  (void)variable;
  EACH_IN (Value, write, (List *)writes) {
    if (!set_has(allowed, write))
      return true;
  }
  return false;
}

static void narrow_down(Map *candidates, const List *combinations) {
  unsigned dropped;
  do {
    g_autoptr(Set) allowed = set_new();
    EACH_IN (Combination *, combination, combinations) {
      if (is_all_private(combination, candidates))
        EACH_IN (Value, write, combination->writes) {
          set_add(allowed, write);
        }
    }
    dropped = g_hash_table_foreach_remove(candidates, has_other_writes, allowed);
  } while (dropped);
}

static void choose_variables(Program *program, const Function *function, List *chosen,
                             bool *retry) {
  g_autoptr(Map) candidates =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  find_candidates(program, function, candidates, retry);
  g_autoptr(List) combinations = g_ptr_array_new_with_free_func(free_combination);
  g_autoptr(List) reductions = calls_in(function->value, OP_REDUCE);
  EACH_IN (Value, reduce, reductions) {
    Combination *combination = combination_after(program, reduce);
    if (combination)
      list_add(combinations, combination);
  }
  narrow_down(candidates, combinations);
  EACH_IN (Combination *, combination, combinations) {
    if (is_all_private(combination, candidates))
      add_reduce_option(combination->reduce, REDUCE_FOR_EVERYONE);
  }
  EACH_INSTRUCTION (instruction, function->value) {
    if (map_get(candidates, instruction))
      list_add(chosen, instruction);
  }
}

/* A variable that holds the address of another hides it, until it is in registers itself. */
static bool privatize_variables(Program *program, const List *kernels) {
  g_autoptr(List) chosen = list_new();
  bool retry = false;
  EACH_IN (Kernel *, kernel, kernels) {
    g_autoptr(List) functions = replicated_functions(program, kernel);
    if (mode_of(kernel) == MODE_GENERIC)
      EACH_IN (Function *, function, functions) {
        choose_variables(program, function, chosen, &retry);
      }
  }
  EACH_IN (Value, allocation, chosen) {
    move_to_stack(program, allocation);
  }
  program->untidy = chosen->len;
  tidy(program);
  return retry && chosen->len;
}

bool privatize(Program *program) {
  g_autoptr(List) kernels = list_new();
  g_autoptr(List) regions = list_new();
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (!will_be_spmd(program, kernel) || runtime_user(program, kernel, REGIONS_INLINED))
      continue;
    list_add(kernels, kernel);
    g_autoptr(List) functions = replicated_functions(program, kernel);
    List *own = list_new();
    EACH_IN (Function *, function, functions) {
      g_ptr_array_extend_and_steal(own, calls_in(function->value, OP_PARALLEL));
    }
    absorb_num_threads(kernel, own);
    g_ptr_array_extend_and_steal(regions, own);
  }
  EACH_IN (Value, call, regions) {
    inline_region(program, call);
  }
  program->untidy |= regions->len;
  tidy(program);
  for (unsigned round = 0; round < MAX_ROUNDS && privatize_variables(program, kernels); round++) {
  }
  return false;
}
