/* Values that are undefined: read from unwritten shared memory, or shuffled from an absent lane.
   Correct code makes them all the time and throws them away, after a speculated load or in the last
   step of a reduction. So under --check each register, and each byte of the stacks and of shared
   memory, has a "doubt": 0, or the origin of its undefined value. It is a fault only to use one.

   A doubt whose top bit is clear is instead the set of the marks of the loads, perhaps speculated,
   that a value comes from. Using the value tells the race detector that they were meant. */
#pragma once

#include "harness/sim/check/race.h"

/* The doubt of a shared byte that nothing has written. */
enum { DOUBT_UNWRITTEN = 1 };

/* The doubt of what a waiting thread reads from an absent lane. */
Word doubt_absent_lane(const Thread *thread, unsigned lane);

/* An unwritten read is reported at the block's next barrier or its end, since the write may be
   about to come: then it is a race, whichever thread ran first. */
void doubt_fault(const Thread *thread, const Op *op, Word doubt, const char *use);

static inline bool is_undefined(Word doubt) { return doubt >> 63; }
static inline Word doubt_merge(Word a, Word b) { return is_undefined(a | b) ? MAX(a, b) : a | b; }

/* What is left of a doubt once its value is in other threads' reach. */
static inline Word doubt_pass_on(Thread *thread, Word doubt) {
  if (is_undefined(doubt))
    return doubt;
  if (doubt & ~thread->used_marks)
    race_use_marks(thread, doubt);
  return 0;
}

static inline void doubt_use(Thread *thread, const Op *op, Word doubt, const char *use) {
  if (G_UNLIKELY(doubt_pass_on(thread, doubt)))
    doubt_fault(thread, op, doubt, use);
}

void doubt_fill(Segment *segment, Address address, uint64_t size, Word doubt);

/* A value is in doubt only if all its bytes are, since copies take padding along. */
Word doubt_read(const Thread *thread, const Op *op, const Segment *segment, Address address,
                uint64_t size);

/* Global memory has no doubts: storing there is a use, unless it may be padding that is stored. */
void doubt_write(Thread *thread, const Op *op, Segment *segment, Address address, uint64_t size,
                 Word doubt);
void doubt_copy(Thread *thread, const Op *op, Segment *to, Address to_address, const Segment *from,
                Address from_address, uint64_t size);

/* These come before an op, with its operands, and set the doubt of its result. */
Handler op_doubt_any, op_doubt_select, op_doubt_and, op_doubt_or;

/* Faults if r[a] is in doubt; pointer says how it is used. */
Handler op_doubt_use;
