/* Chooses a launch shape, on the host, when the trip counts are known. The GPU is taken to be a
   large one: a shape that fills it fills a smaller one too. */
#include "optimizer/device/shape.h"
#include "optimizer/launch/plan.h"

#include <string.h>
#include <sys/param.h>

enum {
  PROCESSORS = 132,
  RESIDENT_THREADS = PROCESSORS * 2048,
  MAX_BLOCKS =
      1 << 22, /* beyond this, starting a block costs more than another trip round a loop */
  USUAL_THREADS = 256,
  STOCK_THREADS = 128, /* in a team, as LLVM launches it */
  /* In instructions of one thread: finding its place in the launch; its share of a teams reduction;
     and what it could run in the few microseconds that any launch takes. */
  START_COST = 25,
  REDUCTION_COST = 100,
  LAUNCH_COST = 1000,
  UNKNOWN_LENGTH = 2048, /* of a loop: taken to be long, since that mistake costs less */
  MAX_RAGGED_LENGTH = 1 << 16,
  ELEMENT_BYTES = 8,
};

typedef struct {
  uint64_t length[MAX_LOOPS];
  double cost[MAX_LOOPS];
  unsigned count;
  double repeats;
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

static const Argument *argument_at(const Launch *launch, int64_t index) {
  static const Argument missing = {.is_scalar = true};
  return index < launch->argument_count ? &launch->arguments[index] : &missing;
}

/* Only from what the construct itself maps, which is sure to exist on the host. */
static int64_t load(const Argument *argument, int64_t offset, int64_t size) {
  int64_t value = 0, from_start = (intptr_t)argument->base + offset - (intptr_t)argument->start;
  if (argument->is_scalar || from_start < 0 || from_start + size > argument->size)
    return UNKNOWN_LENGTH;
  memcpy(&value, argument->start + from_start, (size_t)size);
  return value;
}

/* The rows of a ragged array are as long as a team's share of the largest array. The runtime tells
   only whether an address is mapped, so that size is found by doubling. */
static int64_t ragged_length(const Plan *plan, const Launch *launch, uint64_t teams) {
  uint64_t length = NARROW_TEAM;
  /* Once the teams fill the GPU, it only matters whether their loops are long. */
  uint64_t enough = teams * plan->warp_size >= RESIDENT_THREADS ? LONG_LOOP : MAX_RAGGED_LENGTH;
  bool has_array = false;
  for (const Argument *array = launch->arguments;
       array < launch->arguments + launch->argument_count; array++) {
    has_array |= !array->is_scalar;
    while (!array->is_scalar && length < enough &&
           (length * teams * ELEMENT_BYTES < (uint64_t)array->size ||
            (!array->size &&
             launch->is_mapped(array->start + length * teams * ELEMENT_BYTES, launch->device))))
      length *= 2;
  }
  return has_array ? (int64_t)length : UNKNOWN_LENGTH;
}

static Loops evaluate(const Plan *plan, const Launch *launch, uint64_t teams) {
  Loops loops = {.repeats = 1};
  int64_t stack[MAX_STEPS + 1], *top = stack, ragged = 0;
  *top = 0;
  for (const Step *step = steps_of(plan); step < steps_of(plan) + plan->step_count; step++) {
    if (step->kind == STEP_CONSTANT) {
      *++top = step->value;
    } else if (step->kind == STEP_ARGUMENT) {
      *++top = (intptr_t)argument_at(launch, step->value)->start;
    } else if (step->kind == STEP_TRUNCATE) {
      *top = (int64_t)((uint64_t)*top << (64 - step->value)) >> (64 - step->value);
    } else if (step->kind == STEP_REPEAT) {
      loops.repeats *= MAX(*top < 0 ? -(double)*top : (double)*top, 1);
      top--;
    } else if (step->kind < STEP_LOOP) {
      top--;
      *top = step->kind == STEP_LOAD ? load(argument_at(launch, step->value), top[0], top[1])
                                     : apply((StepKind)step->kind, top[0], top[1]);
    } else {
      if (step->kind == STEP_RAGGED_LOOP && !ragged)
        ragged = ragged_length(plan, launch, teams);
      int64_t length = step->kind == STEP_LOOP          ? *top--
                       : step->kind == STEP_RAGGED_LOOP ? ragged
                                                        : UNKNOWN_LENGTH;
      loops.length[loops.count] = (uint64_t)MAX(length, 0);
      loops.cost[loops.count++] = (double)step->value;
    }
  }
  return loops;
}

static uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

/* The instructions that each thread of a team runs. */
static double chain_of(const Plan *plan, const Loops *loops, uint32_t threads) {
  double chain = plan->cost + (threads > plan->warp_size ? plan->wide_cost : 0);
  for (unsigned i = 0; i < loops->count; i++)
    chain += (double)divide_up(loops->length[i], threads) * loops->cost[i];
  return START_COST + chain * loops->repeats;
}

static double time_of(const Plan *plan, const Loops *loops, uint64_t teams, uint32_t threads) {
  return chain_of(plan, loops, threads) * MAX((double)teams * threads / RESIDENT_THREADS, 1);
}

/* The narrowest team whose launch is nearly as quick as the quickest, and which never takes twice
   as long as a team of LLVM's size would. Less than a warp has to save a good part of the work,
   since it reads memory in smaller pieces. */
static uint32_t team_threads(const Plan *plan, const Loops *loops, uint64_t teams, uint32_t most) {
  static const double tolerance = 1.5, worthwhile = 0.85;
  uint32_t fewest = 1;
  uint64_t longest = 0;
  for (unsigned i = 0; i < loops->count; i++)
    longest = MAX(longest, loops->length[i]);
  while (fewest < MIN(longest, longest < LONG_LOOP ? NARROW_TEAM : plan->warp_size))
    fewest *= 2;
  if (fewest >= most)
    return most;
  double best = time_of(plan, loops, teams, fewest);
  for (uint32_t threads = fewest; threads <= most; threads *= 2)
    best = MIN(best, time_of(plan, loops, teams, threads));
  double allowed = MIN(tolerance * (best + LAUNCH_COST) - LAUNCH_COST,
                       MAX(2 * time_of(plan, loops, teams, MIN(STOCK_THREADS, most)), 2 * best));
  uint32_t threads = fewest;
  while (time_of(plan, loops, teams, threads) > allowed ||
         (threads < plan->warp_size && 2 * threads <= most &&
          chain_of(plan, loops, threads) > worthwhile * 2 * chain_of(plan, loops, 2 * threads)))
    threads *= 2;
  /* Warps that would have no iteration stay out. */
  uint32_t busy = (uint32_t)divide_up(MIN(longest, threads), plan->warp_size) * plan->warp_size;
  if (threads <= plan->warp_size || !busy)
    return threads;
  return busy == PACKED_BLOCK ? (uint32_t)divide_up(busy / 2, plan->warp_size) * plan->warp_size
                              : busy;
}

/* With a teams reduction, no more blocks than have a slot or than the GPU holds at once. */
static uint32_t limit_blocks(const Plan *plan, uint64_t blocks, uint32_t threads) {
  uint64_t most = plan->reduction_slots ? MAX(plan->reduction_slots, 2 * PROCESSORS) : MAX_BLOCKS;
  /* AMD counts a grid in threads, in 32 bits. */
  most = MIN(most, (plan->reduction_slots ? RESIDENT_THREADS : INT32_MAX) / threads);
  return (uint32_t)MAX(MIN(blocks, most), 1);
}

static LaunchShape shape_flat(const Plan *plan, const Launch *launch, uint32_t most) {
  /* Each thread does enough iterations to outweigh its share of a reduction, and to outweigh its
     start as far as that leaves the GPU full. Many rounds of blocks even out as well as more. */
  enum { ENOUGH_ROUNDS = 16 };
  uint64_t rounds = launch->trip_count / RESIDENT_THREADS;
  uint64_t each = plan->reduction_slots ? divide_up(REDUCTION_COST, plan->cost)
                                        : MAX(MIN(divide_up(2 * START_COST, plan->cost), rounds),
                                              MAX(rounds / ENOUGH_ROUNDS, 1));
  uint64_t total = divide_up(launch->trip_count, each);
  /* One warp combines the blocks' results, so there should not be many. */
  uint32_t threads = MIN(plan->reduction_slots ? 2 * USUAL_THREADS : USUAL_THREADS, most);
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
  Loops loops = evaluate(plan, launch, teams);
  bool has_regions = plan->step_count;
  uint32_t threads =
      launch->asked.threads && has_regions ? most : team_threads(plan, &loops, teams, most);
  bool is_open = !launch->asked.teams && !launch->max_teams &&
                 (!launch->asked.threads || !has_regions) && !launch->max_threads;
  /* A processor holds twice as many warps as blocks. A few teams that would share a warp are better
   spread out. */
  if (is_open && threads <= plan->max_packed &&
      (threads == plan->warp_size || teams >= plan->warp_size))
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
  if (most == PACKED_BLOCK &&
      plan->max_threads > most) /* it would tell a kernel that it is packed */
    most = STOCK_THREADS;
  if (!launch->trip_count && !launch->asked.teams)
    return (LaunchShape){0, launch->asked.threads || launch->max_threads ? MIN(most, USUAL_THREADS)
                                                                         : 0};
  return plan->kind == PLAN_FLAT ? shape_flat(plan, launch, most) : shape_teams(plan, launch, most);
}
