/* What size-launch tells the host about a kernel. A table is a sequence of plans, each followed by
   its steps and then its kernel's name, padded with zeros to a multiple of 8 bytes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  PLAN_FLAT, /* the launch's trip count is shared out among all threads */
  PLAN_TEAMS /* it is shared out among teams, and the steps tell what a team has to do */
} PlanKind;

typedef struct {
  uint32_t bytes; /* of the whole record */
  uint32_t step_count;
  uint32_t kind;
  uint32_t warp_size;
  uint32_t max_threads;
  uint32_t reduction_slots; /* 0 without a teams reduction */
  /* The fewest and the most threads that a team can have in a packed launch; 0 if it cannot pack.
   */
  uint32_t min_packed, max_packed;
  /* Estimates, in instructions: for each thread whatever the team's size (in a flat kernel, for
     each iteration), and on top of that in a team of more than one warp. */
  uint32_t cost, wide_cost;
} Plan;

/* A stack machine that works out the length of each parallel loop from the kernel's arguments. */
typedef enum {
  STEP_CONSTANT,
  STEP_ARGUMENT, /* `value` counts the kernel's parameters, less the first, which the runtime adds
                  */
  STEP_LOAD, /* takes an offset and a size in bytes, and reads the host's copy of that argument */
  STEP_TRUNCATE, /* to `value` bits, taken as signed */
  STEP_ADD,
  STEP_SUBTRACT,
  STEP_MULTIPLY,
  STEP_DIVIDE,
  STEP_MINIMUM,
  STEP_MAXIMUM,
  STEP_REPEAT,      /* takes the length of a sequential loop around the others */
  STEP_LOOP,        /* takes a length; each iteration costs `value` */
  STEP_RAGGED_LOOP, /* a loop whose length each team reads from an array */
  STEP_UNKNOWN_LOOP,
} StepKind;

typedef struct {
  int64_t kind, value;
} Step;

/* Neighbouring threads read neighbouring memory, so only a shorter loop gets a team of fewer than
   NARROW_TEAM threads, and a LONG_LOOP gets a warp or more. */
enum { NARROW_TEAM = 8, LONG_LOOP = 128 };

enum { MAX_STEPS = 256, MAX_LOOPS = 16 };

typedef struct {
  uint32_t teams, threads; /* 0: the runtime chooses */
} LaunchShape;

typedef struct {
  const char *base, *start; /* a scalar is its own `start` */
  int64_t size;             /* of what this construct maps from `start` */
  bool is_scalar;
} Argument;

typedef struct {
  LaunchShape asked; /* by clauses and the environment */
  uint32_t max_teams, max_threads;
  uint64_t trip_count;
  const Argument *arguments;
  uint32_t argument_count;
  int64_t device;
  bool (*is_mapped)(const void *address, int64_t device);
} Launch;

/* In blocks, and threads a block. */
LaunchShape shape_launch(const Plan *plan, const Launch *launch);

static inline const Step *steps_of(const Plan *plan) { return (const Step *)(plan + 1); }
static inline const char *kernel_of(const Plan *plan) {
  return (const char *)(steps_of(plan) + plan->step_count);
}
