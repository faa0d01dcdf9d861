/* For test programs: EXPECT what must hold, and end main with `return verdict()`. */
#pragma once

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static int failures;

#define EXPECT(condition)                                                                          \
  ((condition) || failures++ >= 10 ? 0 : printf("line %d: not %s\n", __LINE__, #condition))

static inline int verdict(void) {
  puts(failures ? "FAIL" : "PASS");
  return failures != 0;
}

/* A number that the compiler cannot fold. */
static inline int at_run_time(int number) {
  volatile int hidden = number;
  return hidden;
}
