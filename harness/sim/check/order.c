/* Happens-before. Time is one counter for the launch, which each synchronisation advances. A thread
   has five vector clocks: what it KNOWS; what it knew when it last FENCED, which its atomic writes
   publish; and what its atomic reads have SEEN published, which its next fence makes known. The
   last two come in two scopes, the block and the device.

   Threads that meet at a barrier or warp operation pool all five. So one thread may do the atomic
   for a team whose threads all fence, as GPU code does, and as hardware allows. */
#include "harness/sim/check/order.h"

#include "harness/sim/machine/report.h"

/* When a block published to the device. */
typedef struct {
  uint32_t last_release;
  uint32_t quiet_until; /* its last whole barrier before the first release */
  bool ended;
} History;

uint32_t order_now, order_block_bits;

static unsigned height;
static History *histories;
static GHashTable *released_to_device;

static void free_published(void *clock) {
  clock_assign(clock, NULL);
  g_free(clock);
}

static Clock **published_at(GHashTable **table, Address address) {
  if (!*table)
    *table = g_hash_table_new_full(NULL, NULL, NULL, free_published);
  Clock **clock = g_hash_table_lookup(*table, (void *)address);
  if (!clock)
    g_hash_table_insert(*table, (void *)address, clock = g_new0(Clock *, 1));
  return clock;
}

static Clock *find_published(GHashTable *table, Address address) {
  Clock **clock = table ? g_hash_table_lookup(table, (void *)address) : NULL;
  return clock ? *clock : NULL;
}

void order_start_launch(void) {
  order_now = 1;
  order_block_bits = g_bit_storage(launch.warp_count * launch.warp_size - 1);
  if (launch.block_count > UINT32_MAX >> order_block_bits)
    fault(STATUS_UNSUPPORTED, "--check cannot follow %lu blocks of %u threads", launch.block_count,
          launch.thread_count);
  height = clock_height(launch.block_count << order_block_bits);
  histories = g_new0(History, launch.block_count);
}

void order_end_launch(void) {
  g_clear_pointer(&histories, g_free);
  g_clear_pointer(&released_to_device, g_hash_table_unref);
}

static void forget_clocks(Thread *thread) {
  thread->used_marks = 0;
  for (unsigned role = 0; role < CLOCK_COUNT; role++)
    if (thread->clocks[role])
      clock_assign(&thread->clocks[role], NULL);
}

void race_end_block(Block *block) {
  raise_held_fault();
  histories[block->index].ended = true;
  for (unsigned i = 0; i < launch.thread_count; i++)
    forget_clocks(&block->threads[i]);
  g_clear_pointer(&block->released, g_hash_table_unref);
  block->barrier_time = 0;
}

bool order_is_lost(Epoch epoch) {
  const History *history = &histories[epoch.thread >> order_block_bits];
  return history->ended && epoch.time > history->last_release;
}

bool order_is_alike(Epoch a, Epoch b) {
  uint32_t block = a.thread >> order_block_bits;
  return block == b.thread >> order_block_bits &&
         MAX(a.time, b.time) <= histories[block].quiet_until;
}

static void tick(void) {
  if (!++order_now)
    fault(STATUS_UNSUPPORTED, "--check cannot follow more than 2^32 synchronisations in a launch");
}

/* Adds the accesses that some lanes of a warp have made so far to a clock. */
static void include_lanes(Clock **clock, const Warp *warp, Lanes lanes) {
  uint32_t first = order_epoch(warp->threads).thread;
  for (; lanes; lanes >>= CLOCK_LEAF_THREADS, first += CLOCK_LEAF_THREADS)
    if ((uint32_t)lanes)
      clock_set(clock, height, first, (uint32_t)lanes, order_now);
}

static void pool_clocks(Warp *warps, const Lanes *members, unsigned count) {
  Clock *pool[CLOCK_COUNT] = {0};
  const Thread *last = NULL;
  for (unsigned i = 0; i < count; i++)
    EACH_LANE (thread, &warps[i], members[i]) {
      for (unsigned role = 0; role < CLOCK_COUNT; role++)
        if (!last || thread->clocks[role] != last->clocks[role])
          clock_join(&pool[role], thread->clocks[role]);
      last = thread;
    }
  for (unsigned i = 0; i < count; i++)
    include_lanes(&pool[CLOCK_KNOWN], &warps[i], members[i]);
  for (unsigned i = 0; i < count; i++)
    EACH_LANE (thread, &warps[i], members[i])
      for (unsigned role = 0; role < CLOCK_COUNT; role++)
        if (thread->clocks[role] != pool[role])
          clock_assign(&thread->clocks[role], pool[role]);
  for (unsigned role = 0; role < CLOCK_COUNT; role++)
    clock_assign(&pool[role], NULL);
  tick();
}

void race_warp_sync(Warp *warp, Lanes lanes) { pool_clocks(warp, &lanes, 1); }

void race_barrier(Block *block, const Lanes *members) {
  raise_held_fault();
  bool whole = true;
  for (unsigned i = 0; i < launch.warp_count; i++)
    whole &= members[i] == block->warps[i].all;
  History *history = &histories[block->index];
  if (whole)
    block->barrier_time = order_now;
  /* A fence before the barrier can still be published after it, and tells threads apart. */
  for (unsigned i = 0; i < launch.thread_count && whole; i++)
    whole = !block->threads[i].clocks[CLOCK_FENCED_FOR_DEVICE];
  if (whole && !history->last_release)
    history->quiet_until = order_now;
  pool_clocks(block->warps, members, launch.warp_count);
}

/* Adds a thread's own accesses to what it knows, so that it can pass them on. */
static Clock *all_known(Thread *thread) {
  include_lanes(&thread->clocks[CLOCK_KNOWN], thread->warp, thread->lane);
  tick();
  return thread->clocks[CLOCK_KNOWN];
}

static void learn_seen(Thread *thread, ClockRole seen) {
  clock_join(&thread->clocks[CLOCK_KNOWN], thread->clocks[seen]);
  clock_assign(&thread->clocks[seen], NULL);
}

void race_fence(Thread *thread, unsigned order) {
  Clock **clocks = thread->clocks;
  bool device = !(order & ORDER_BLOCK_ONLY);
  /* Within a block, hardware has one kind of fence. LLVM's AMD barrier counts on that. */
  learn_seen(thread, CLOCK_SEEN_IN_BLOCK);
  if (device && order & ORDER_ACQUIRE)
    learn_seen(thread, CLOCK_SEEN_IN_DEVICE);
  clock_assign(&clocks[CLOCK_FENCED_FOR_BLOCK], all_known(thread));
  if (device && order & ORDER_RELEASE)
    clock_assign(&clocks[CLOCK_FENCED_FOR_DEVICE], clocks[CLOCK_KNOWN]);
}

void order_acquire(Thread *thread, Address address, unsigned order) {
  bool acquires = order & ORDER_ACQUIRE;
  clock_join(&thread->clocks[acquires ? CLOCK_KNOWN : CLOCK_SEEN_IN_BLOCK],
             find_published(thread->block->released, address));
  acquires &= !(order & ORDER_BLOCK_ONLY);
  clock_join(&thread->clocks[acquires ? CLOCK_KNOWN : CLOCK_SEEN_IN_DEVICE],
             find_published(released_to_device, address));
}

void order_release(Thread *thread, Address address, unsigned order) {
  Clock *to_block = thread->clocks[CLOCK_FENCED_FOR_BLOCK];
  Clock *to_device = thread->clocks[CLOCK_FENCED_FOR_DEVICE];
  /* GPUs put a whole fence before such an access. LLVM's teams reduction counts on that. */
  if (order & ORDER_RELEASE && order & ORDER_ACQUIRE) {
    learn_seen(thread, CLOCK_SEEN_IN_BLOCK);
    if (!(order & ORDER_BLOCK_ONLY))
      learn_seen(thread, CLOCK_SEEN_IN_DEVICE);
  }
  if (order & ORDER_RELEASE) {
    to_block = all_known(thread);
    to_device = order & ORDER_BLOCK_ONLY ? to_device : to_block;
  }
  if (to_block)
    clock_join(published_at(&thread->block->released, address), to_block);
  if (to_device && space_of(address) != SPACE_SHARED) {
    clock_join(published_at(&released_to_device, address), to_device);
    histories[thread->block->index].last_release = order_now;
  }
}
