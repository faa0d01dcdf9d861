/* Counted loops, and those that Clang emits around the runtime's static scheduling calls. */
#pragma once

#include "optimizer/program.h"

/*   index = phi(start, next)
     ...
     next = index + step
     test = next COMPARED TO bound                                                                */
typedef struct {
  Value start, step, next, test, bound;
} Counter;

bool match_counter(Value phi, Counter *counter);

/* The runtime's numbers for schedules. */
typedef enum {
  SCHEDULE_CHUNKED = 33,
  SCHEDULE_BLOCK = 34,
  SCHEDULE_DYNAMIC = 35,
  SCHEDULE_GUIDED = 36,
  SCHEDULE_RUNTIME = 37,
  SCHEDULE_AUTO = 38,
  SCHEDULE_SIMD_CHUNKED = 45,
  SCHEDULE_FIRST_ORDERED = 65,
  SCHEDULE_LAST_ORDERED = 72,
  SCHEDULE_TEAMS_CHUNKED = 91,
  SCHEDULE_TEAMS_BLOCK = 92,
} Schedule;

/* Without its modifiers; 0 if it is not a constant. */
Schedule schedule_of(Value init_call);

/*   do {                       only under a chunked schedule, and not in a combined construct
       upper = min(upper, n - 1)
       if (lower > upper) break           chunk_test
       for (index = lower;
            index <= upper;               test
            index += step) ...            latch
       lower += stride, upper += stride
     } while (1)                                                                              */
typedef struct {
  Value index, test, chunk_test;
  Block latch;
} StaticLoop;

/* The loads of the `is_last` variable of a static loop or of an OP_DISPATCH_NEXT. Free the list. */
List *tests_for_last(Value call);

/* Returns whether the code after the call has that form. */
bool match_static_loop(Value init_call, StaticLoop *loop);

/* For `distribute parallel for`: the region to which a distribute loop hands its bounds, or NULL.
 */
Value region_of_distribute(const Program *program, Value distribute_init);

/* Whether the value is arithmetic on constants and the kernel's parameters. */
bool is_launch_constant(Value value, const Kernel *kernel);
