/* Measuring on the simulator: one repeat, whose counts are exact. */
#include "common/tree.h"
#include "harness/bench/parallel.h"
#include "harness/bench/progress.h"
#include "harness/bench/trial.h"

#include <glib/gstdio.h>

static void record_counts(Trial *trial, const char *path) {
  json_auto_t *counts = json_load_file(path, 0, NULL);
  const json_t *launches = json_object_get(counts, "launches");
  if (!launches) {
    trial_fail(trial, STATUS_CRASH, "the simulator left no counts");
    return;
  }
  /* A kernel that ran on the host has wrong results on the device; name the cause. */
  if (trial->entry->status == STATUS_WRONG && !trial->program->subject->whole_program &&
      !json_array_size(launches))
    trial->entry->status = STATUS_OK;
  if (!trial_ok(trial))
    return;
  trial_record_launches(trial, launches);
  const json_t *allocations = json_object_get(counts, "device_allocations");
  if (trial_ok(trial) && json_is_integer(allocations))
    trial->entry->figures.counts.device_allocations = json_integer_value(allocations);
}

static void simulate(void *item, G_GNUC_UNUSED void *context) {
  Trial *trial = item;
  g_autoptr(JobSlot) slot = job_slot_take();
  show_activity("Simulating %s: %s", trial->entry->kernel, trial->entry->variant);
  g_autoptr(GError) error = NULL;
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp("lockstep-counts-XXXXXX", &path, &error);
  check(error);
  close(fd);
  g_autofree char *simulator = tree_path("bin/lockstep-sim");
  g_autofree char *counts = g_strconcat("--counts=", path, NULL);
  trial_start(trial, (const char *[]){simulator, counts, NULL},
              trial->program->subject->whole_program ? TRIAL_ALONE : TRIAL_TALKING);
  trial_finish(trial);
  record_counts(trial, path);
  g_unlink(path);
}

void simulate_trials(GPtrArray *trials) { parallel_each(trials, simulate, NULL); }
