/* The twin of extrema.c: a grid-stride loop, and the last block to finish combines all blocks'
   results into partial[0]. */
#include "twin.h"

struct Summary {
  double sum;
  float least, greatest;
};

INLINE Summary exchange(Summary s, int distance) {
  return {exchange(s.sum, distance), exchange(s.least, distance), exchange(s.greatest, distance)};
}

INLINE Summary merge(Summary a, Summary b) {
  return {a.sum + b.sum, fminf(a.least, b.least), fmaxf(a.greatest, b.greatest)};
}

TWIN extrema(int n, const float *__restrict__ field, Summary *partial, unsigned *finished) {
  const Summary empty = {0, INFINITY, -INFINITY};
  Summary s = empty;
  for (int i = grid_thread(); i < n; i += grid_threads())
    s = merge(s, {field[i], field[i], field[i]});
  s = block_reduce<256>(s, merge);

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
  for (unsigned block = threadIdx.x; block < gridDim.x; block += 256)
    s = merge(s, partial[block]);
  s = block_reduce<256>(s, merge);
  if (threadIdx.x == 0)
    partial[0] = s;
}
