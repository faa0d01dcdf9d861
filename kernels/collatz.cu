/* The twin of collatz.c: a block a range, dealt to its threads in turn. A warp waits for its
   slowest lane under any schedule, so a shared counter would gain nothing. */
#include "twin.h"

TWIN collatz(int width, const unsigned long *__restrict__ first, int *__restrict__ steps) {
  steps += (long)blockIdx.x * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) {
    unsigned long start = first[blockIdx.x] + 2 * i;
    int count = 0;
    for (unsigned long x = start; x >= start; count++)
      x = x % 2 ? (3 * x + 1) / 2 : x / 2;
    steps[i] = count;
  }
}
