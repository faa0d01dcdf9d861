/* Loop schedules for 32-bit and 64-bit loops. */
#include "optimizer/device/exports.h"
#include "optimizer/device/team.h"

enum { OMP_SCHED_STATIC = 1 };
void omp_get_schedule(int32_t *kind, int32_t *chunk);

#define INDEX uint32_t
#define NAME(name) __lockstep_##name##_32
#include "optimizer/device/loops.inc"
#undef INDEX
#undef NAME

#define INDEX uint64_t
#define NAME(name) __lockstep_##name##_64
#include "optimizer/device/loops.inc" // NOLINT(readability-duplicate-include)
