#include "harness/bench/parallel.h"

#include "harness/bench/child.h"

static GAsyncQueue *free_slots;
static unsigned slot_count;

void set_job_count(unsigned jobs) {
  free_slots = g_async_queue_new();
  for (slot_count = 0; slot_count < jobs; slot_count++)
    job_slot_give_back(free_slots);
}

unsigned job_count(void) { return slot_count; }

JobSlot *job_slot_take(void) { return g_async_queue_pop(free_slots); }

void job_slot_give_back(JobSlot *slot) { g_async_queue_push(free_slots, slot); }

typedef struct {
  GFunc work;
  void *context;
} Loop;

static void run_item(void *item, void *data) {
  const Loop *loop = data;
  if (!interrupted())
    loop->work(item, loop->context);
}

void parallel_each(GPtrArray *items, GFunc work, void *context) {
  Loop loop = {work, context};
  GThreadPool *pool = g_thread_pool_new(run_item, &loop, (int)slot_count, false, NULL);
  for (guint i = 0; i < items->len; i++)
    g_thread_pool_push(pool, items->pdata[i], NULL);
  g_thread_pool_free(pool, false, true);
}
