/* Happens-before, as race.c asks about it. */
#pragma once

#include "harness/sim/check/clock.h"
#include "harness/sim/check/race.h"

/* A point in one thread's run. Threads are numbered through the launch, and time starts at 1. */
typedef struct {
  uint32_t thread, time;
} Epoch;

/* The time, and the base-2 logarithm of the numbers that each block has for its threads. */
extern uint32_t order_now, order_block_bits;

void order_start_launch(void);
void order_end_launch(void);

static inline Epoch order_epoch(const Thread *thread) {
  return (Epoch){(uint32_t)thread->block->index << order_block_bits | thread->index, order_now};
}

/* Whether an epoch happens before where a thread is now. */
static inline bool order_precedes(Epoch epoch, const Thread *thread) {
  if (epoch.thread >> order_block_bits == thread->block->index &&
      (epoch.time <= thread->block->barrier_time || epoch.thread == order_epoch(thread).thread))
    return true;
  return epoch.time <= clock_time(thread->clocks[CLOCK_KNOWN], epoch.thread);
}

/* Whether it never will, for any thread: its block has ended without releasing it. */
bool order_is_lost(Epoch epoch);

/* Whether any thread that knows of one epoch is bound to know of the other. */
bool order_is_alike(Epoch a, Epoch b);

/* The two halves of an atomic access. */
void order_acquire(Thread *thread, Address address, unsigned order);
void order_release(Thread *thread, Address address, unsigned order);
