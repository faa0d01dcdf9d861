/* Goes wrong in the way that its size chooses. */
#include "kernel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FINE = 1, ROUNDED, WRONG_REAL, NOT_A_NUMBER, WRONG_INTEGER, WRONG_SCALAR };
enum { ABORTS = 7, TRAPS, QUITS, STAYS_ON_HOST, CHATTERS, WAITS };

KERNEL(.small = FINE, .large = FINE) {
  double *real = OUTPUT(double, 4);
  double error = 1e-12 * (size == ROUNDED) + 1e-6 * (size == WRONG_REAL);
  int *integer = OUTPUT(int, 4);
  long scalar = 0;
  if (size == ABORTS)
    abort();
  for (int i = 0; size == CHATTERS && i < 100000; i++)
    puts("wrong pass ready 1 1");
  while (size == WAITS && access("go-on", F_OK))
    usleep(50000);
  while (measuring(0)) {
#pragma omp target map(from : scalar) if (size != STAYS_ON_HOST)
    {
      real[2] = size == NOT_A_NUMBER ? NAN : 1 + error;
      integer[3] = 5 + (size == WRONG_INTEGER);
      scalar = (1L << 62) + (size == WRONG_SCALAR);
      if (size == TRAPS)
        __builtin_trap();
    }
    if (size == QUITS)
      exit(0);
  }
  real[2] = 1;
  integer[3] = 5;
  EXPECT(scalar, 1L << 62);
}
