/* Vector clocks over all the threads of a launch: for each thread, the last time at which its
   accesses are known. A launch may have millions of threads, and clocks that differ in a few, so a
   clock is a trie that shares its nodes with the clocks that it came from. NULL knows nothing. */
#pragma once

#include <stdint.h>

typedef struct Clock Clock;

/* A leaf holds the times of this many threads, whose first has a number divisible by it. */
enum { CLOCK_LEAF_THREADS = 32 };

/* The height of the tries for so many threads. */
unsigned clock_height(uint64_t threads);

uint32_t clock_time(const Clock *clock, uint32_t thread);

/* Makes *clock share `value`, and releases what it was. */
void clock_assign(Clock **clock, Clock *value);

/* Raises each time in *clock to that in `other`. */
void clock_join(Clock **clock, Clock *other);

/* Sets the times of the threads `first + i`, for each bit i in `lanes`. */
void clock_set(Clock **clock, unsigned height, uint32_t first, uint32_t lanes, uint32_t time);
