/* A trivial SPMD kernel in one module with reduction, generic and nested ones
   that share a helper: facts about one kernel must not leak into another. */
#include <stdio.h>

enum { ROWS = 7, COLS = 96 };

#pragma omp declare target
static void stir(unsigned *row, unsigned *calls) {
  unsigned salt = ++*calls + row[0];
#pragma omp parallel for
  for (int c = 0; c < COLS; c++)
    row[c] = row[c] * 9u + salt;
}
#pragma omp end declare target

int main(void) {
  unsigned m[ROWS][COLS], calls[ROWS] = {0}, parity = 0;

#pragma omp target teams distribute parallel for collapse(2) map(from : m)
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLS; c++)
      m[r][c] = (unsigned)(r * r + 13 * c);

#pragma omp target teams distribute map(tofrom : m, calls)
  for (int r = 0; r < ROWS; r++)
    stir(m[r], &calls[r]);

#pragma omp target teams distribute parallel for map(tofrom : m, calls)
  for (int r = 0; r < ROWS; r++)
    stir(m[r], &calls[r]);

#pragma omp target teams distribute parallel for collapse(2) map(to : m) map(tofrom : parity)      \
    reduction(^ : parity)
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLS; c++)
      parity ^= m[r][c] * m[r][c];

  int bad = 0;
  unsigned want_parity = 0;
  for (int r = 0; r < ROWS; r++) {
    unsigned row[COLS];
    for (int c = 0; c < COLS; c++)
      row[c] = (unsigned)(r * r + 13 * c);
    for (unsigned call = 1; call <= 2; call++) {
      unsigned salt = call + row[0];
      for (int c = 0; c < COLS; c++)
        row[c] = row[c] * 9u + salt;
    }
    bad |= calls[r] != 2;
    for (int c = 0; c < COLS; c++) {
      bad |= m[r][c] != row[c];
      want_parity ^= row[c] * row[c];
    }
  }
  bad |= parity != want_parity;
  puts(bad ? "FAIL" : "PASS");
  return bad;
}
