/* Teams and threads. A team is a block, or, in a packed launch, a power of two of neighbouring
   lanes. In generic mode the last warp of the block holds the main thread and does no other work.
 */
#pragma once

#include "optimizer/device/gpu.h"

/* LLVM's device runtime, for what the shape leaves open. */
int omp_get_level(void);
int omp_get_num_threads(void);
int omp_get_thread_num(void);
int8_t __kmpc_is_spmd_exec_mode(void);
void __kmpc_barrier(void *location, int32_t thread);

INLINE bool is_spmd(Shape shape) {
  return shape & (SHAPE_SPMD | SHAPE_GENERIC) ? shape & SHAPE_SPMD : __kmpc_is_spmd_exec_mode();
}

INLINE bool is_packed(Shape shape) {
  return shape & SHAPE_IS_PACKED || (shape & SHAPE_PACKS && block_size() == PACKED_BLOCK);
}

INLINE uint32_t packed_log(Shape shape) {
  uint32_t fixed = shape >> SHAPE_LOG_SHIFT;
  return fixed ? fixed - 1 : block_count() % PACKED_WIDTHS;
}

INLINE uint32_t team_in_block(Shape shape) {
  return is_packed(shape) ? block_thread() >> packed_log(shape) : 0;
}

INLINE uint32_t team_thread(Shape shape) {
  return is_packed(shape) ? block_thread() & ((1U << packed_log(shape)) - 1) : block_thread();
}

INLINE uint32_t team_size(Shape shape) {
  if (is_spmd(shape))
    return is_packed(shape) ? 1U << packed_log(shape) : block_size();
  return block_size() > warp_size(shape) ? block_size() - warp_size(shape) : 1;
}

/* The lanes of a team's first `threads` threads, which fit in a warp. */
INLINE Lanes team_lanes(Shape shape, uint32_t threads) {
  return (Lanes){is_packed(shape) ? block_thread() & (warp_size(shape) - team_size(shape)) : 0,
                 threads};
}

INLINE void sync_team(Shape shape) {
  if (!is_packed(shape))
    sync_block();
  else if (shape >> SHAPE_LOG_SHIFT != 1)
    sync_lanes(team_lanes(shape, team_size(shape)));
}

/* Hardware barriers count whole warps, so a region that has only some of an SPMD team's threads
   meets through these. */
UNINITIALIZED SHARED uint32_t __lockstep_arrivals;
UNINITIALIZED SHARED uint32_t __lockstep_generation;

/* The caller's warp, as far as it lies among the block's first `threads` threads. */
INLINE Lanes warp_lanes(Shape shape, uint32_t threads) {
  return (Lanes){0, min32(threads - (block_thread() - lane_number(shape)), warp_size(shape))};
}

INLINE void sync_some(Shape shape, uint32_t threads) {
  uint32_t generation = __atomic_load_n(&__lockstep_generation, __ATOMIC_RELAXED);
  fence_block();
  if (__atomic_add_fetch(&__lockstep_arrivals, 1, __ATOMIC_RELAXED) == threads) {
    __atomic_store_n(&__lockstep_arrivals, 0, __ATOMIC_RELAXED);
    fence_block();
    __atomic_store_n(&__lockstep_generation, generation + 1, __ATOMIC_RELAXED);
  }
  /* Lanes that run in step must not start to spin before the last of them has stored. */
  sync_lanes(warp_lanes(shape, threads));
  while (__atomic_load_n(&__lockstep_generation, __ATOMIC_RELAXED) == generation) {
  }
  fence_block();
}

/* The barrier of a parallel region of `threads` threads. */
INLINE void sync_region(Shape shape, uint32_t threads) {
  if (shape & SHAPE_SPMD && (shape & SHAPE_WHOLE_TEAM || threads == team_size(shape)))
    sync_team(shape);
  else if (threads == 1)
    return;
  else if (!is_spmd(shape)) /* see keep_barrier_apart() in steps/repair.c */
      [[clang::noinline]]
    __kmpc_barrier(0, 0);
  else if (threads <= warp_size(shape))
    sync_lanes(team_lanes(shape, threads));
  else if (threads == block_size())
    sync_block();
  else
    sync_some(shape, threads);
}
