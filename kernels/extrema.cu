/* The twin of extrema.c: a grid-stride loop, and the last block to finish combines all blocks'
   results into partial[0]. */
#include "twin.h"

struct Summary {
  double sum;
  float least, greatest;
};

INLINE Summary block_summary(Summary s) {
  return {block_reduce<256>(s.sum, Sum()), block_reduce<256>(s.least, Least()),
          block_reduce<256>(s.greatest, Greatest())};
}

TWIN extrema(int n, const float *__restrict__ field, Summary *partial, unsigned *finished) {
  const Summary empty = {0, INFINITY, -INFINITY};
  Summary s = empty;
  for (int i = grid_thread(); i < n; i += grid_threads())
    s = {s.sum + field[i], fminf(s.least, field[i]), fmaxf(s.greatest, field[i])};
  s = block_summary(s);

  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = s;
    __threadfence();
    last = atomicAdd(finished, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last)
    return;
  s = empty;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += 256) {
    Summary p = partial[block];
    s = {s.sum + p.sum, fminf(s.least, p.least), fmaxf(s.greatest, p.greatest)};
  }
  s = block_summary(s);
  if (threadIdx.x == 0)
    partial[0] = s;
}
