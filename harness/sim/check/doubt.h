/* Values that are undefined: read from unwritten shared memory, or shuffled from an absent lane.
   Correct code makes them all the time and throws them away, after a speculated load or in the last
   step of a reduction. So under --check each register, and each byte of the stacks and of shared
   memory, has a "doubt": 0, or the origin of its undefined value. It is a fault only to use one. */
#pragma once

#include "harness/sim/machine/machine.h"

/* The doubt of a shared byte that nothing has written. */
enum { DOUBT_UNWRITTEN = 1 };

/* The doubt of what a waiting thread reads from an absent lane. */
Word doubt_absent_lane(const Thread *thread, unsigned lane);

/* An unwritten read is reported at the block's next barrier or its end, since the write may be
   about to come: then it is a race, whichever thread ran first. */
void doubt_fault(const Thread *thread, const Op *op, Word doubt, const char *use);

static inline void doubt_use(const Thread *thread, const Op *op, Word doubt, const char *use) {
  if (G_UNLIKELY(doubt))
    doubt_fault(thread, op, doubt, use);
}

void doubt_fill(Segment *segment, Address address, uint64_t size, Word doubt);

/* A value is in doubt only if all its bytes are, since copies take padding along. */
Word doubt_read(const Thread *thread, const Op *op, const Segment *segment, Address address,
                uint64_t size);

/* Global memory has no doubts: storing there is a use, unless it may be padding that is stored. */
void doubt_write(const Thread *thread, const Op *op, Segment *segment, Address address,
                 uint64_t size, Word doubt);
void doubt_copy(const Thread *thread, const Op *op, Segment *to, Address to_address,
                const Segment *from, Address from_address, uint64_t size);

/* These come before an op, with its operands, and set the doubt of its result. */
Handler op_doubt_any, op_doubt_select, op_doubt_and, op_doubt_or;

/* Faults if r[a] is in doubt; pointer says how it is used. */
Handler op_doubt_use;
