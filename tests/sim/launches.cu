/* The kernels of launches.c. */

struct Scale {
  char unused;
  double factor;
};

/* Sums `count` float4s, scaled, by way of shuffles, dynamic shared memory and a 2-D block. */
extern "C" __global__ void total(const float4 *values, int count, Scale scale, double *sum) {
  extern __shared__ double partial[];
  unsigned first = (blockIdx.x * blockDim.y + threadIdx.y) * 32 + threadIdx.x;
  double mine = 0;
  for (unsigned i = first; i < count; i += gridDim.x * blockDim.y * 32) {
    float4 value = __ldg(&values[i]);
    mine += value.x + value.y + value.z + value.w;
  }
  for (int distance = 16; distance; distance /= 2)
    mine += __shfl_down_sync(~0U, mine, distance);
  if (!threadIdx.x)
    partial[threadIdx.y] = mine;
  if (__syncthreads_count(!threadIdx.x) == blockDim.y && !threadIdx.x)
    atomicAdd(sum, partial[blockDim.y - 1 - threadIdx.y] * scale.factor);
}

/* Each thread takes a spin lock and writes its number, so that the order of the run shows. */
__device__ int lock, turn;

extern "C" __global__ void __launch_bounds__(64) queue(int *order) {
  while (atomicCAS(&lock, 0, 1))
    ;
  order[turn++] = blockIdx.x * blockDim.x + threadIdx.x;
  __threadfence();
  atomicExch(&lock, 0);
}

extern "C" __global__ void lanes(unsigned *out) {
  unsigned lane = threadIdx.x, eighth = 0xffU << (lane & 24);
  unsigned up = __shfl_up_sync(eighth, lane, 3, 8), index = __shfl_sync(eighth, lane, 10, 8);
  unsigned across = __shfl_xor_sync(eighth, lane, 5);
  out[lane] = up == (lane % 8 < 3 ? lane : lane - 3) && index == (lane & 24) + 2 &&
              across == (lane ^ 5) && __ballot_sync(eighth, lane & 1) == (eighth & 0xaaaaaaaa) &&
              __any_sync(~0U, lane == 9) && !__all_sync(~0U, lane);
}
