/* What the CUDA twins share: indices, and reductions over a warp and over a block. Blocks are
   one-dimensional, and hold whole warps. */
#pragma once

/* By default Clang leaves a * b + c for the back end to fuse, and the simulator would count two
   instructions where it counts one in the OpenMP code. */
#ifdef __clang__
#pragma clang fp contract(on)
#endif

#define TWIN extern "C" __global__ void
#define INLINE static __device__ __forceinline__

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

INLINE int lane() { return threadIdx.x % WARP; }
INLINE int block_warp() { return threadIdx.x / WARP; }
INLINE int grid_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
INLINE int grid_threads() { return gridDim.x * blockDim.x; }
INLINE int grid_warp() { return unsigned(grid_thread()) / WARP; }

struct Sum {
  template <class T> __device__ T operator()(T a, T b) const { return a + b; }
};
struct Greatest {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

/* A twin overloads this for a struct that it reduces. */
template <class T> INLINE T exchange(T value, int distance) {
  return __shfl_xor_sync(ALL_LANES, value, distance);
}

/* Every lane gets the result of its group of `width` lanes. */
template <int width = WARP, class T, class Combine> INLINE T warp_reduce(T value, Combine combine) {
#pragma unroll
  for (int distance = width / 2; distance > 0; distance /= 2)
    value = combine(value, exchange(value, distance));
  return value;
}

/* Thread 0 gets the result. Put a barrier between two calls of one instance. */
template <int threads, class T, class Combine> INLINE T block_reduce(T value, Combine combine) {
  constexpr int warps = threads / WARP;
  __shared__ T partial[warps];
  value = warp_reduce(value, combine);
  if (lane() == 0)
    partial[block_warp()] = value;
  __syncthreads();
  if (block_warp() == 0)
    value = warp_reduce<warps>(partial[lane() % warps], combine);
  return value;
}
