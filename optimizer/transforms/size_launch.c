/* size-launch: the launch shape fits the work, where the program leaves it open.

     1000 teams of 128 threads, for rows of 16      becomes      84 blocks of 12 teams of 16 threads

   The trip counts mostly arrive at launch, so this exports a plan by which launch/shape.c decides
   on the host. Here the kernel is made ready for any answer: its thread limit is raised, and if its
   teams may be narrow it gets a second version in which several share a block. Legal for a
   runtime-free kernel that does not look at its shape. The host's half is linked by lockstep-cc, so
   nothing happens unless this is the whole program. */
#include "optimizer/analyses/modes.h"
#include "optimizer/analyses/work.h"
#include "optimizer/lowering/library.h"
#include "optimizer/passes.h"

enum {
  /* A block of 1024 threads leaves each 64 registers and one of 512 twice that, so only kernels
     of up to so many instructions get such a limit. */
  SMALL_KERNEL = 200,
  MEDIUM_KERNEL = 600,
  /* With more than this in a packed block, fewer of them fit a processor than it has room for. */
  PACKED_SHARED_BYTES = 20 * 1024,
};

static List *team_locals_of(Program *program, const Kernel *kernel) {
  List *calls = list_new();
  g_autoptr(List) functions = reachable_from(program, kernel);
  EACH_IN (Function *, function, functions) {
    g_ptr_array_extend_and_steal(calls, calls_in(function->value, OP_TEAM_LOCAL));
  }
  return calls;
}

/* The program's own shared variables have one copy a block. */
static bool has_foreign_shared(Program *program, const Kernel *kernel) {
  g_autoptr(List) variables = shared_variables_of(program, kernel);
  EACH_IN (Value, variable, variables) {
    LLVMUseRef use = LLVMGetFirstUse(variable);
    if (!is_own(op_of(LLVMGetUser(use))))
      return true;
  }
  return false;
}

static uint64_t team_bytes(const List *team_locals) {
  uint64_t bytes = 0;
  EACH_IN (Value, call, team_locals) {
    bytes += LLVMConstIntGetZExtValue(argument_at(call, 2));
  }
  return bytes;
}

static void plan_packing(Program *program, const Kernel *kernel, const Work *work, Plan *plan) {
  Effects effects = facts_of(program, kernel->function)->effects;
  if ((kernel->original_mode != MODE_GENERIC && work->has_regions) || plan->kind != PLAN_TEAMS ||
      !kernel->distributes || effects & EFFECT_HARDWARE || has_foreign_shared(program, kernel))
    return;
  unsigned most = 1;
  while (most < kernel->warp_size && (work->varies || most < work->longest))
    most *= 2;
  /* Teams that wait for each other must not share a warp, whose lanes may run in step. */
  unsigned fewest = effects & EFFECT_WAITS || work->longest >= LONG_LOOP ? kernel->warp_size
                    : work->varies                                       ? 1
                                                                         : MIN(most, NARROW_TEAM);
  g_autoptr(List) team_locals = team_locals_of(program, kernel);
  while (fewest <= kernel->warp_size &&
         team_bytes(team_locals) * (PACKED_BLOCK / fewest) > PACKED_SHARED_BYTES)
    fewest *= 2;
  if (fewest <= kernel->warp_size &&
      shared_bytes_of(program, kernel) + PACKED_SHARED_BYTES < program->target->shared_bytes) {
    plan->min_packed = fewest;
    plan->max_packed = MAX(fewest, most);
  }
}

static void multiply_team_locals(Program *program, const Kernel *kernel, unsigned copies) {
  g_autoptr(List) team_locals = team_locals_of(program, kernel);
  EACH_IN (Value, call, team_locals) {
    Value single = argument_at(call, 1);
    uint64_t size = LLVMConstIntGetZExtValue(argument_at(call, 2)) * copies;
    if (LLVMABISizeOfType(program->layout, LLVMGlobalGetValueType(single)) == size)
      continue;
    g_autofree char *name = g_strconcat(name_of(single), ".each", NULL);
    LLVMReplaceAllUsesWith(single,
                           add_shared_global(program, name, size, LLVMGetAlignment(single)));
  }
}

static unsigned max_threads_for(const Program *program, const Kernel *kernel, const Work *work) {
  int64_t limit = setting_of(kernel, SETTING_MAX_THREADS);
  if (limit > 0 && limit != program->target->default_threads)
    return (unsigned)limit;
  return !work->has_regions || work->size > MEDIUM_KERNEL ? 256
         : work->size > SMALL_KERNEL                      ? 512
                                                          : 1024;
}

static void export_plan(Program *program, const Kernel *kernel, Plan plan, const GArray *steps) {
  const char *name = name_of(kernel->function);
  size_t steps_size = steps->len * sizeof(Step), name_size = (strlen(name) + 8) / 8 * 8;
  plan.step_count = steps->len;
  plan.bytes = (uint32_t)(sizeof plan + steps_size + name_size);
  g_autofree char *padded = g_malloc0(name_size);
  g_strlcpy(padded, name, name_size);
  GByteArray *table = program->launch_plans;
  g_byte_array_append(table, (const uint8_t *)&plan, sizeof plan);
  g_byte_array_append(table, (const uint8_t *)steps->data, (unsigned)steps_size);
  g_byte_array_append(table, (const uint8_t *)padded, (unsigned)name_size);
}

static void size_kernel(Program *program, Kernel *kernel) {
  g_auto(Work) work = work_of(program, kernel);
  /* More teams at once could exhaust a heap that is enough for LLVM's launch. */
  if ((!work.is_understood && !kernel->combined) ||
      facts_of(program, kernel->function)->effects & EFFECT_HEAP)
    return;
  g_autoptr(List) reductions = calls_in(kernel->function, OP_REDUCE_TEAMS);
  Plan plan = {
      .kind = kernel->combined ? PLAN_FLAT : PLAN_TEAMS,
      .warp_size = kernel->warp_size,
      .max_threads = max_threads_for(program, kernel, &work),
      .reduction_slots =
          reductions->len ? (uint32_t)setting_of(kernel, SETTING_REDUCTION_SLOTS) : 0,
      .cost = MAX(work.cost, 1),
      .wide_cost = work.wide_cost,
  };
  if (plan.max_threads > PACKED_BLOCK)
    plan_packing(program, kernel, &work, &plan);
  if (plan.max_packed) {
    kernel->packs = true;
    kernel->packed_threads = plan.min_packed == plan.max_packed ? plan.max_packed : 0;
    multiply_team_locals(program, kernel, PACKED_BLOCK / plan.min_packed);
  }
  set_setting(kernel, SETTING_MAX_THREADS, plan.max_threads);
  export_plan(program, kernel, plan, work.steps);
}

bool size_launch(Program *program) {
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (program->options.whole_program && kernel->runtime_free && !kernel->minds_shape &&
        setting_of(kernel, SETTING_MIN_THREADS) <= 1)
      size_kernel(program, kernel);
  }
  return false;
}
