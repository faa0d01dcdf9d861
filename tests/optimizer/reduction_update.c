// Every thread reads the original of an `&&` reduction, and must do so before the main thread
// updates it. And an atomic on a variable that ends up on the stack still compiles.
// RUN: passes
// RUN: passes --lockstep-disable=privatize,heap-to-shared,group-guards,size-launch
// RUN: ARCH=gfx90a passes
#include "check.h"

int main(void) {
  int all = 1, n = at_run_time(40), products[40];
#pragma omp target teams distribute reduction(&& : all) map(from : products)
  for (int r = 0; r < 4; r++) {
#pragma omp parallel for reduction(&& : all)
    for (int i = 0; i < n; i++) {
      int own = 1;
#pragma omp parallel for
      for (int k = 1; k <= n / 10; k++) {
#pragma omp atomic
        own *= k;
#pragma omp atomic
        own += 0;
      }
      if (r == 0)
        products[i] = own;
      all = all && i != 7 * r + 7;
    }
  }
  EXPECT(!all && products[0] == 24 && products[39] == 24);
  return verdict();
}
