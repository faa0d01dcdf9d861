/* The twin of embedding.c: a block is as wide as a row, and holds several rows. */
#include "twin.h"

TWIN embedding(int tokens, const int *__restrict__ token, const float *__restrict__ weight,
               const float *__restrict__ table, float *__restrict__ out) {
  int t = blockIdx.x * blockDim.y + threadIdx.y;
  if (t < tokens)
    out[(long)t * blockDim.x + threadIdx.x] =
        weight[t] * table[(long)token[t] * blockDim.x + threadIdx.x];
}
