/* Runtime queries made outside, inside and after a parallel region, and under
   two thread limits: they may not be merged, hoisted or folded across these. */
#include <omp.h>
#include <stdio.h>

enum { N = 190 };

#pragma omp declare target
static int is_sequential(void) {
  return omp_get_level() == 0 && omp_get_num_threads() == 1 && omp_get_thread_num() == 0 &&
         !omp_in_parallel();
}

static int strided_fill(int *v, int bound) {
  int size = omp_get_num_threads();
  for (int i = omp_get_thread_num(); i < N; i += size)
    v[i] += i * (i + 1) / 2 + 1;
  return omp_get_level() == 1 && size <= omp_get_thread_limit() &&
         (bound == 0 || omp_get_thread_limit() <= bound);
}
#pragma omp end declare target

int main(void) {
  int plain[N] = {0}, wide[2][N] = {{0}}, narrow[2][N] = {{0}}, errors = 0;

#pragma omp target map(tofrom : plain, errors)
  {
    errors += !is_sequential();
#pragma omp parallel
    if (!strided_fill(plain, 0)) {
#pragma omp atomic update
      errors++;
    }
    errors += !is_sequential();
  }

#pragma omp target teams distribute thread_limit(48) map(tofrom : wide, errors)
  for (int r = 0; r < 2; r++) {
#pragma omp parallel
    if (!strided_fill(wide[r], 48)) {
#pragma omp atomic update
      errors++;
    }
  }

#pragma omp target teams distribute thread_limit(2) map(tofrom : narrow, errors)
  for (int r = 0; r < 2; r++) {
#pragma omp parallel
    if (!strided_fill(narrow[r], 2)) {
#pragma omp atomic update
      errors++;
    }
  }

  int bad = errors != 0, want = 1;
  for (int i = 0; i < N; i++) {
    want += i;
    bad |= plain[i] != want;
    for (int r = 0; r < 2; r++)
      bad |= wide[r][i] != want || narrow[r][i] != want;
  }
  puts(bad ? "FAIL" : "PASS");
  return bad;
}
