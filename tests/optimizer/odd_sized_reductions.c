// Variables whose size is no multiple of 4, in our reductions and in those left to the runtime.
// RUN: passes
// RUN: passes --lockstep-disable=lower-reductions
// RUN: ARCH=gfx90a passes --lockstep-disable=lower-reductions
#include "check.h"

/* Only the last warp sets the last element. */
#define CHECK_SIZE(type, length)                                                                   \
  do {                                                                                             \
    static type a[length];                                                                         \
    type other[3] = {0};                                                                           \
    _Pragma("omp target parallel for reduction(+ : other, a) map(a, other)") for (int i = 0;       \
                                                                                  i < 128; i++) {  \
      a[0] += i == 0;                                                                              \
      a[(length) - 1] += i == 127 ? 5 : 0;                                                         \
      other[2] += i == 100;                                                                        \
    }                                                                                              \
    EXPECT(a[0] == 1 && a[(length) - 1] == 5 && other[2] == 1);                                    \
  } while (0)

int main(void) {
  CHECK_SIZE(unsigned char, 3);
  CHECK_SIZE(unsigned char, 7);
  CHECK_SIZE(short, 3);
  CHECK_SIZE(short, 7);
  CHECK_SIZE(short, 4099);
  return verdict();
}
