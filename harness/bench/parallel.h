/* Parallel loops that may nest. Threads are cheap and only wait for children, so what is bounded
   across all loops is the number of busy children: the job slots. */
#pragma once

#include <glib.h>

void set_job_count(unsigned jobs);
unsigned job_count(void);

/* Calls work(item, context) for each item, starting them in order, and returns when all are done.
   After an interrupt no more are started. */
void parallel_each(GPtrArray *items, GFunc work, void *context);

/* Holds a job slot to the end of the scope: `g_autoptr(JobSlot) slot = job_slot_take();` */
typedef GAsyncQueue JobSlot;
JobSlot *job_slot_take(void);
void job_slot_give_back(JobSlot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobSlot, job_slot_give_back)
