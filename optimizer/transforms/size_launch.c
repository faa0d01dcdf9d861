/* size-launch: the launch shape fits the work, where the program leaves it open.

     1000 teams of 128 threads, for rows of 16      becomes      125 blocks of 8 teams of 16 threads

   The trip counts mostly arrive at launch, so this exports a plan by which launch/shape.c decides
   on the host. Here the kernel is made ready for any answer: its thread limit is raised, and a
   fitted version is planned for the usual answer. That version may have no distribute loop, a block
   of known size, or several teams in a block. Legal for a runtime-free kernel; one that looks at
   its shape keeps it. The host's half is linked by lockstep-cc, so nothing happens unless this is
   the whole program. */
#include "optimizer/analyses/formulas.h"
#include "optimizer/analyses/league.h"
#include "optimizer/analyses/modes.h"
#include "optimizer/analyses/work.h"
#include "optimizer/lowering/library.h"
#include "optimizer/passes.h"

enum {
  /* A block of 1024 threads leaves each 64 registers and one of 512 twice that, so only kernels
     of up to so many instructions get such a limit. */
  SMALL_KERNEL = 200,
  MEDIUM_KERNEL = 600,
  /* A processor holds twice as many warps as blocks. A teams reduction wants few blocks. */
  PACKED_BLOCK = 128,
  PACKED_REDUCING_BLOCK = 256,
  /* With more than this a thread, fewer blocks fit a processor than it has room for. */
  PACKED_SHARED_BYTES = 108,
};

static uint64_t team_bytes(const Kernel *kernel) {
  g_autoptr(List) team_locals = calls_in(kernel->function, OP_TEAM_LOCAL);
  uint64_t bytes = 0;
  EACH_IN (Value, call, team_locals) {
    bytes += LLVMConstIntGetZExtValue(argument_at(call, 2));
  }
  return bytes;
}

static void plan_packing(Program *program, const Kernel *kernel, const Work *work, Plan *plan) {
  Fit *fit = &plan->fit;
  unsigned block = plan->reduction_slots ? PACKED_REDUCING_BLOCK : PACKED_BLOCK;
  if (fit->flags & SHAPE_COVERS && work->has_regions &&
      has_loose_teams(program, kernel, league_loop_of(kernel))) {
    *fit = (Fit){SHAPE_COVERS | SHAPE_PACKED | SHAPE_LOOSE, block, 1, MAX_BLOCK_THREADS};
    return;
  }
  unsigned most = 1;
  while (most < kernel->warp_size && (work->varies || most < work->longest))
    most *= 2;
  /* Teams that wait for each other must not share a warp, whose lanes may run in step. */
  bool waits = facts_of(program, kernel->function)->effects & EFFECT_WAITS;
  unsigned fewest = waits || work->longest >= LONG_LOOP ? kernel->warp_size
                    : work->varies                      ? 1
                                                        : MIN(most, NARROW_TEAM);
  while (fewest <= kernel->warp_size && team_bytes(kernel) > (uint64_t)PACKED_SHARED_BYTES * fewest)
    fewest *= 2;
  if (fewest <= kernel->warp_size &&
      shared_bytes_of(program, kernel) + (uint64_t)PACKED_SHARED_BYTES * block <
          program->target->shared_bytes)
    *fit = (Fit){fit->flags | SHAPE_PACKED, block, fewest, MAX(fewest, most)};
}

static void have_checked(Program *program, Value branch, bool expected, GArray *steps,
                         StepKind kind) {
  Value condition = LLVMGetCondition(branch);
  Builder builder = before(program->builder, branch);
  if (add_condition(steps, condition, expected, (Step){.kind = kind}))
    LLVMSetCondition(branch, OWN(program, OP_CHECKED, condition, int32(builder, expected)));
}

/* The count holds only if the loop is reached, and a version that covers it takes that for granted.
 */
static void check_preconditions(Program *program, Value league_loop, GArray *steps) {
  g_autoptr(List) branches = branches_before(league_loop);
  EACH_IN (Value, branch, branches) {
    have_checked(program, branch, leads_on_if_true(branch, league_loop), steps, STEP_PRECONDITION);
  }
}

/* It also takes for granted that parallel loops are not empty, where the host can tell. */
static void check_lengths(Program *program, const Kernel *kernel, GArray *steps) {
  g_autoptr(List) marks = calls_in(kernel->function, OP_TRIP_COUNT);
  EACH_IN (Value, mark, marks) {
    Value branch = emptiness_test_of(mark);
    if (branch)
      have_checked(program, branch, true, steps, STEP_REQUIRE);
  }
}

/* The limit that a clause sets, or 0. One that equals Clang's default cannot be told from it. */
static unsigned named_limit(const Program *program, const Kernel *kernel) {
  int64_t limit = setting_of(kernel, SETTING_MAX_THREADS);
  return limit > 0 && (kernel->limit_is_asked || limit != program->target->default_threads)
             ? (unsigned)limit
             : 0;
}

static void plan_fit(Program *program, const Kernel *kernel, const Work *work, Plan *plan) {
  Value loop = league_loop_of(kernel);
  bool is_counted = loop && add_formula(work->steps, argument_at(loop, LEAGUE_COUNT), EXACT,
                                        (Step){.kind = STEP_COUNT});
  if (is_counted)
    check_preconditions(program, loop, work->steps);
  Dealing dealing = is_counted ? dealing_of(loop) : DEALS_FREELY;
  if (plan->kind == PLAN_FLAT && dealing == DEALS_TO_TEAMS)
    plan->kind = PLAN_CHUNKS;
  /* A teams reduction wants few teams, which go round their loop. */
  if (dealing != DEALS_FREELY && !plan->reduction_slots) {
    bool is_loose = dealing == DEALS_TO_THREADS && has_loose_threads(program, kernel);
    plan->fit.flags = SHAPE_COVERS | (is_loose ? SHAPE_LOOSE : 0);
    check_lengths(program, kernel, work->steps);
  }
  if (named_limit(program, kernel) && work->has_regions)
    plan->fit.block_threads = plan->max_threads;
  else if (loop && plan->kind == PLAN_TEAMS &&
           (kernel->original_mode == MODE_GENERIC || !work->has_regions) &&
           can_share_block(program, kernel))
    plan_packing(program, kernel, work, plan);
}

/* ptxas compiles a function that may be called through a pointer once for all kernels, and refuses
   a kernel whose limit leaves too few registers for it. 256 threads leave all that there are. */
static unsigned max_threads_for(Program *program, const Kernel *kernel, const Work *work) {
  if (named_limit(program, kernel))
    return named_limit(program, kernel);
  return !work->has_regions || work->size > MEDIUM_KERNEL ||
                 meets_function_pointers(program, kernel)
             ? 256
         : work->size > SMALL_KERNEL ? 512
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

static void plan_shape(Program *program, Kernel *kernel, const Work *work, Plan *plan) {
  g_autoptr(List) reductions = calls_in(kernel->function, OP_REDUCE_TEAMS);
  plan->kind = kernel->combined ? PLAN_FLAT : PLAN_TEAMS;
  plan->max_threads = max_threads_for(program, kernel, work);
  plan->reduction_slots =
      reductions->len ? (uint32_t)setting_of(kernel, SETTING_REDUCTION_SLOTS) : 0;
  plan->cost = work->cost;
  plan->wide_cost = work->wide_cost;
  plan->has_regions = work->has_regions;
  plan->limit_is_asked = kernel->limit_is_asked;
  plan_fit(program, kernel, work, plan);
  set_setting(kernel, SETTING_MAX_THREADS, plan->max_threads);
}

static void size_kernel(Program *program, Kernel *kernel) {
  g_auto(Work) work = work_of(program, kernel);
  Plan plan = {.kind = PLAN_KEPT,
               .parameter_count = LLVMCountParams(kernel->function) - 1,
               .warp_size = kernel->warp_size,
               .max_blocks = program->target->max_blocks};
  /* More teams at once could exhaust a heap that is enough for LLVM's launch. */
  if (!kernel->minds_shape && !kernel->names_threads && (work.is_understood || kernel->combined) &&
      !(facts_of(program, kernel->function)->effects & EFFECT_HEAP))
    plan_shape(program, kernel, &work, &plan);
  else if (work.has_regions && setting_of(kernel, SETTING_MAX_THREADS) > 0)
    plan.max_threads = plan.fit.block_threads = (uint32_t)setting_of(kernel, SETTING_MAX_THREADS);
  else
    return;
  if (plan.kind == PLAN_KEPT) /* the host would work them out at every launch, for nothing */
    g_array_set_size(work.steps, 0);
  kernel->fit = plan.fit;
  export_plan(program, kernel, plan, work.steps);
}

bool size_launch(Program *program) {
  EACH_IN (Kernel *, kernel, program->kernels) {
    if (program->options.whole_program && kernel->runtime_free &&
        setting_of(kernel, SETTING_MIN_THREADS) <= 1)
      size_kernel(program, kernel);
  }
  return program->launch_plans->len;
}
