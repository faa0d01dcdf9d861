/* Linked into users' programs, between their code and libomptarget. It looks up the kernel's plan,
   and passes the chosen shape on as if the program had given it in clauses. */
#include "optimizer/launch/plan.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#pragma GCC visibility push(hidden)

/* libomptarget 19's KernelArgsTy, version 3, and __tgt_offload_entry. */
typedef struct {
  uint32_t version, count;
  void **bases, **pointers;
  int64_t *sizes, *types;
  void **names, **mappers;
  uint64_t trip_count, flags;
  uint32_t teams[3], threads[3], shared_bytes;
} KernelArguments;
enum {
  MAP_TARGET_PARAM = 0x20,
  MAP_LITERAL = 0x100,
  DEFAULT_DEVICE = -1,
  NO_TEAMS = -1,
  MAX_ARGUMENTS = 64
};

typedef struct {
  void *address;
  const char *name;
  size_t size;
  int32_t flags, data;
} OffloadEntry;

extern const OffloadEntry __start_omp_offloading_entries[], __stop_omp_offloading_entries[];
extern const char lockstep_launch_tables[];
extern const uint64_t lockstep_launch_tables_size;

int __wrap___tgt_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads,
                               void *kernel, KernelArguments *arguments);
#pragma GCC visibility pop
int omp_get_default_device(void);
int omp_target_is_present(const void *address, int device);
int __real___tgt_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads,
                               void *kernel, KernelArguments *arguments);

typedef struct {
  const void *key; /* the kernel's name, or its address */
  const Plan *plan;
  /* With several architectures we cannot tell which image will run. If their plans differ, the
     launch is not packed, and keeps to the lowest limit. */
  uint32_t max_threads;
} Known;

static Known *known;
static size_t known_count;
static uint32_t max_teams, max_threads;

static int by_name(const void *a, const void *b) {
  return strcmp(((const Known *)a)->key, ((const Known *)b)->key);
}

static int by_address(const void *a, const void *b) {
  uintptr_t left = (uintptr_t)((const Known *)a)->key, right = (uintptr_t)((const Known *)b)->key;
  return (left > right) - (left < right);
}

static uint32_t limit_from(const char *variable) {
  const char *text = getenv(variable);
  long limit = text ? strtol(text, NULL, 10) : 0;
  return limit > 0 ? (uint32_t)MIN(limit, INT32_MAX) : 0;
}

static bool is_mapped(const void *address, int64_t device) {
  return omp_target_is_present(address,
                               device == DEFAULT_DEVICE ? omp_get_default_device() : (int)device);
}

static size_t read_plans(Known *plans) {
  size_t count = 0, kept = 0;
  for (uint64_t at = 0; at < lockstep_launch_tables_size; at += plans[count++].plan->bytes) {
    const Plan *plan = (const Plan *)(lockstep_launch_tables + at);
    plans[count] = (Known){kernel_of(plan), plan, 0};
  }
  qsort(plans, count, sizeof *plans, by_name);
  for (size_t i = 0; i < count; i++) {
    Known *first = kept && !by_name(&plans[kept - 1], &plans[i]) ? &plans[kept - 1] : NULL;
    const Plan *plan = plans[i].plan;
    if (!first) {
      plans[kept++] = plans[i];
    } else if (first->max_threads || first->plan->min_packed != plan->min_packed ||
               first->plan->max_packed != plan->max_packed ||
               first->plan->max_threads != plan->max_threads) {
      first->max_threads = MIN(first->max_threads ? first->max_threads : first->plan->max_threads,
                               plan->max_threads);
    }
  }
  return kept;
}

static void index_plans(void) {
  max_teams = limit_from("OMP_NUM_TEAMS");
  max_threads = limit_from("OMP_TEAMS_THREAD_LIMIT");
  Known *plans = calloc(lockstep_launch_tables_size / sizeof(Plan) + 1, sizeof *plans);
  known = calloc((size_t)(__stop_omp_offloading_entries - __start_omp_offloading_entries) + 1,
                 sizeof *known);
  if (!plans || !known)
    abort();
  size_t count = read_plans(plans);
  for (const OffloadEntry *entry = __start_omp_offloading_entries;
       entry < __stop_omp_offloading_entries; entry++) {
    const Known *found =
        entry->name ? bsearch(&(Known){.key = entry->name}, plans, count, sizeof *plans, by_name)
                    : NULL;
    if (found)
      known[known_count++] = (Known){entry->address, found->plan, found->max_threads};
  }
  qsort(known, known_count, sizeof *known, by_address);
  free(plans);
}

int __wrap___tgt_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads,
                               void *kernel, KernelArguments *arguments) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, index_plans);
  const Known *found =
      bsearch(&(Known){.key = kernel}, known, known_count, sizeof *known, by_address);
  if (!found)
    return __real___tgt_target_kernel(location, device, teams, threads, kernel, arguments);

  Argument values[MAX_ARGUMENTS];
  Launch launch = {{teams == NO_TEAMS ? 1 : arguments->teams[0], arguments->threads[0]},
                   max_teams,
                   max_threads,
                   arguments->trip_count,
                   values,
                   0,
                   device,
                   is_mapped};
  if (found->max_threads)
    launch.max_threads = MIN(max_threads ? max_threads : UINT32_MAX, found->max_threads);
  for (uint32_t i = 0; i < arguments->count && launch.argument_count < MAX_ARGUMENTS; i++)
    if (arguments->types[i] & MAP_TARGET_PARAM)
      values[launch.argument_count++] =
          (Argument){arguments->bases[i], arguments->pointers[i], arguments->sizes[i],
                     arguments->types[i] & MAP_LITERAL};
  LaunchShape shape = shape_launch(found->plan, &launch);

  KernelArguments shaped = *arguments;
  shaped.threads[0] = shape.threads;
  if (teams != NO_TEAMS)
    teams = (int32_t)(shaped.teams[0] = max_teams ? MIN(shape.teams, max_teams) : shape.teams);
  return __real___tgt_target_kernel(location, device, teams, (int32_t)shape.threads, kernel,
                                    &shaped);
}
