/* The twin of su3.c: a thread for each entry of each product, so that no lane is idle. */
#include "twin.h"

TWIN su3(int sites, const float2 *__restrict__ a, const float2 *__restrict__ b,
         float2 *__restrict__ c) {
  unsigned i = grid_thread();
  if (i >= 36u * sites)
    return;
  unsigned column = i % 3;
  const float2 *row = a + (i - column), *right = b + i / 9 % 4 * 9 + column;
  float2 sum = {0, 0};
  for (int m = 0; m < 3; m++) {
    float2 x = row[m], y = right[3 * m];
    sum.x += x.x * y.x - x.y * y.y;
    sum.y += x.x * y.y + x.y * y.x;
  }
  c[i] = sum;
}
