/* The launch shape of the twins that reduce a whole array in a grid-stride loop. */
#pragma once

#include "kernel.h"

enum { REDUCTION_THREADS = 256 };

/* At least eight items a thread, in no more blocks than an H100 runs at once. */
static inline long reduction_blocks(long items) {
  long blocks = blocks_for(items, 8 * REDUCTION_THREADS), resident = 132 * 8;
  return blocks < resident ? blocks : resident;
}
