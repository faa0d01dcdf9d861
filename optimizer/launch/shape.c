/* Chooses a launch shape, on the host, when the trip counts are known. The GPU is taken to be a
   large one: a shape that fills it fills a smaller one too. */
#include "optimizer/device/shape.h"
#include "optimizer/launch/plan.h"

#include <stdbool.h>
#include <sys/param.h>

enum {
  PROCESSORS = 132,
  RESIDENT_THREADS = PROCESSORS * 2048,
  MAX_BLOCKS =
      1 << 22, /* beyond this, starting a block costs more than another trip round a loop */
  USUAL_THREADS = 256,
  REDUCTION_COST = 100, /* for each thread of a block */
};

typedef struct {
  double length[MAX_LOOPS], cost[MAX_LOOPS];
  unsigned count;
  bool unknown;
} Loops;

static int64_t apply(StepKind kind, int64_t a, int64_t b) {
  switch (kind) {
  case STEP_ADD:
    return (int64_t)((uint64_t)a + (uint64_t)b);
  case STEP_SUBTRACT:
    return (int64_t)((uint64_t)a - (uint64_t)b);
  case STEP_MULTIPLY:
    return (int64_t)((uint64_t)a * (uint64_t)b);
  case STEP_DIVIDE:
    return b > 0 ? a / b : 0;
  case STEP_MINIMUM:
    return MIN(a, b);
  default:
    return MAX(a, b);
  }
}

static Loops evaluate(const Plan *plan, const Launch *launch) {
  Loops loops = {.count = 0};
  int64_t stack[MAX_STEPS + 1] = {0}, *top = stack;
  for (const Step *step = steps_of(plan); step < steps_of(plan) + plan->step_count; step++) {
    if (step->kind == STEP_CONSTANT) {
      *++top = step->value;
    } else if (step->kind == STEP_ARGUMENT) {
      *++top = step->value < launch->argument_count ? launch->arguments[step->value] : 0;
    } else if (step->kind == STEP_TRUNCATE) {
      *top = (int64_t)((uint64_t)*top << (64 - step->value)) >> (64 - step->value);
    } else if (step->kind == STEP_UNKNOWN_LOOP) {
      loops.unknown = true;
    } else if (step->kind == STEP_LOOP) {
      loops.length[loops.count] = (double)MAX(*top, 0);
      loops.cost[loops.count++] = (double)step->value;
      top--;
    } else {
      top--;
      *top = apply((StepKind)step->kind, top[0], top[1]);
    }
  }
  return loops;
}

static uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

/* The instructions that one thread runs, times the rounds in which the GPU gets through the teams.
 */
static double estimate(const Plan *plan, const Loops *loops, uint64_t teams, uint32_t threads) {
  double chain = plan->cost + (threads > plan->warp_size ? plan->wide_cost : 0);
  for (unsigned i = 0; i < loops->count; i++)
    chain += (double)divide_up((uint64_t)loops->length[i], threads) * loops->cost[i];
  return chain * MAX((double)teams * threads / RESIDENT_THREADS, 1);
}

/* The narrowest team that is nearly as quick as the quickest. Neighbouring threads read
   neighbouring memory, so a team is not made narrower than its longest loop or a warp. */
static uint32_t team_threads(const Plan *plan, const Loops *loops, uint64_t teams, uint32_t most) {
  static const double tolerance = 1.3;
  uint32_t fewest = 1;
  for (unsigned i = 0; i < loops->count; i++)
    while (fewest < plan->warp_size && fewest < loops->length[i])
      fewest *= 2;
  if (loops->unknown) /* enough to fill the GPU, in case the loop is long */
    for (fewest = plan->warp_size;
         fewest < USUAL_THREADS / 2 && teams * fewest < RESIDENT_THREADS / 4;)
      fewest *= 2;
  if (fewest >= most)
    return most;
  double best = estimate(plan, loops, teams, fewest);
  for (uint32_t threads = fewest; threads <= most; threads *= 2)
    best = MIN(best, estimate(plan, loops, teams, threads));
  while (estimate(plan, loops, teams, fewest) > tolerance * best)
    fewest *= 2;
  return fewest;
}

/* With a teams reduction, no more blocks than have a slot or than the GPU holds at once. */
static uint32_t limit_blocks(const Plan *plan, uint64_t blocks, uint32_t threads) {
  uint64_t most = plan->reduction_slots ? MAX(plan->reduction_slots, 2 * PROCESSORS) : MAX_BLOCKS;
  if (plan->reduction_slots)
    most = MIN(most, RESIDENT_THREADS / threads);
  return (uint32_t)MAX(MIN(blocks, most), 1);
}

static LaunchShape shape_flat(const Plan *plan, const Launch *launch, uint32_t most) {
  /* Each thread does enough iterations to outweigh its share of a reduction. */
  uint64_t each = plan->reduction_slots ? divide_up(REDUCTION_COST, plan->cost) : 1;
  uint64_t total = divide_up(launch->trip_count, each);
  uint32_t threads = MIN(USUAL_THREADS, most);
  while (threads > 2 * plan->warp_size && total / threads < PROCESSORS)
    threads /= 2;
  uint64_t blocks =
      launch->asked.teams ? launch->asked.teams : limit_blocks(plan, UINT64_MAX, threads);
  while (2 * threads <= most && blocks * threads < MIN(total, RESIDENT_THREADS * 3 / 4))
    threads *= 2;
  threads = launch->asked.threads ? most : threads;
  return (LaunchShape){launch->asked.teams ? launch->asked.teams
                                           : limit_blocks(plan, divide_up(total, threads), threads),
                       threads};
}

static LaunchShape pack(const Plan *plan, uint64_t teams, uint32_t threads) {
  threads = MAX(threads, plan->min_packed);
  uint32_t blocks = limit_blocks(plan, divide_up(teams * threads, PACKED_BLOCK), PACKED_BLOCK);
  if (plan->min_packed != plan->max_packed) {
    uint32_t missing = ((uint32_t)__builtin_ctz(threads) - blocks) % PACKED_WIDTHS;
    bool is_capped = plan->reduction_slots && blocks > PROCESSORS;
    blocks += is_capped && missing ? missing - PACKED_WIDTHS : missing;
  }
  return (LaunchShape){blocks, PACKED_BLOCK};
}

static LaunchShape shape_teams(const Plan *plan, const Launch *launch, uint32_t most) {
  uint64_t teams = launch->asked.teams
                       ? launch->asked.teams
                       : MIN(launch->trip_count, (uint64_t)MAX_BLOCKS * PACKED_BLOCK);
  Loops loops = evaluate(plan, launch);
  bool has_regions = plan->step_count;
  uint32_t threads =
      launch->asked.threads && has_regions ? most : team_threads(plan, &loops, teams, most);
  bool is_open = !launch->asked.teams && !launch->max_teams &&
                 (!launch->asked.threads || !has_regions) && !launch->max_threads;
  /* A processor holds twice as many warps as blocks, and too few teams are better spread out. */
  if (is_open && threads <= plan->max_packed && teams >= 2 * PROCESSORS)
    return pack(plan, teams, threads);
  if (!launch->asked.threads && has_regions)
    threads = MIN(MAX(threads, plan->warp_size), most);
  return (LaunchShape){
      launch->asked.teams ? launch->asked.teams : limit_blocks(plan, teams, threads), threads};
}

LaunchShape shape_launch(const Plan *plan, const Launch *launch) {
  uint32_t most = plan->max_threads;
  most = launch->asked.threads ? MIN(most, launch->asked.threads) : most;
  most = launch->max_threads ? MIN(most, launch->max_threads) : most;
  most -=
      most == PACKED_BLOCK && plan->max_packed; /* that size would tell the kernel it is packed */
  if (!launch->trip_count && !launch->asked.teams)
    return (LaunchShape){0, launch->asked.threads || launch->max_threads ? MIN(most, USUAL_THREADS)
                                                                         : 0};
  return plan->kind == PLAN_FLAT ? shape_flat(plan, launch, most) : shape_teams(plan, launch, most);
}
