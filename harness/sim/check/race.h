/* The race detector: order.c keeps what happens before what, and race.c each byte's accesses. */
#pragma once

#include "harness/sim/machine/machine.h"

typedef enum { TOUCH_READ = 1, TOUCH_WRITE = 2, TOUCH_UPDATE = TOUCH_READ | TOUCH_WRITE } Touch;

void race_start_launch(void);
void race_end_launch(void);
void race_end_block(Block *block);

/* Faults if the access races with an earlier one. `order` is a set of Orders, with a speculated
   load's mark above them. Such a load races only once its thread has used the value. */
enum { MARK_SHIFT = 8 };
void race_use_marks(Thread *thread, Word marks);
void race_access(Thread *thread, const Op *op, Segment *segment, Address address, uint64_t size,
                 Touch touch, unsigned order);

/* Drops what is known of a segment's accesses. */
void race_forget(Segment *segment);

void race_fence(Thread *thread, unsigned order);
void race_warp_sync(Warp *warp, Lanes lanes);
void race_barrier(Block *block, const Lanes *members);
