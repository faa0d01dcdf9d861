/* Properties of the launch shapes that the host chooses, on seeded random plans and launches. */
#include "optimizer/device/shape.h"
#include "optimizer/launch/plan.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { RESIDENT_THREADS = 132 * 2048 };

typedef struct {
  Plan plan;
  Step steps[2];
} OneLoop;

static OneLoop one_loop(int64_t length, uint32_t warp_size) {
  return (OneLoop){{.step_count = 2,
                    .kind = PLAN_TEAMS,
                    .warp_size = warp_size,
                    .max_threads = 1024,
                    .min_packed = 1,
                    .max_packed = warp_size,
                    .cost = 30,
                    .wide_cost = 70},
                   {{STEP_CONSTANT, length}, {STEP_LOOP, 10}}};
}

static uint32_t magnitude(GRand *random, int bits) {
  return (uint32_t)g_rand_int_range(random, 1, 2 << g_rand_int_range(random, 0, bits));
}

static uint32_t sometimes(GRand *random, int bits) {
  return g_rand_int_range(random, 0, 4) ? 0 : magnitude(random, bits);
}

static void limits_hold(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 100000; round++) {
    OneLoop kernel = one_loop(magnitude(random, 20), g_rand_boolean(random) ? 32 : 64);
    Plan *plan = &kernel.plan;
    plan->min_packed = 1U << g_rand_int_range(random, 0, 6);
    plan->reduction_slots = sometimes(random, 11);
    Launch launch = {{sometimes(random, 12), sometimes(random, 10)},
                     sometimes(random, 12),
                     sometimes(random, 10),
                     .trip_count = magnitude(random, 29)};
    LaunchShape shape = shape_launch(plan, &launch);
    assert_in_range(shape.threads, 1, plan->max_threads);
    assert_in_range(shape.teams, 1, INT32_MAX);
    assert_true(!launch.asked.teams || shape.teams == launch.asked.teams);
    assert_true(!launch.asked.threads || shape.threads <= launch.asked.threads);
    assert_true(!launch.max_threads || shape.threads <= launch.max_threads);
    if (shape.threads != PACKED_BLOCK)
      continue;
    /* The kernel will read this as a packed launch. */
    assert_false(launch.asked.teams || launch.asked.threads || launch.max_teams ||
                 launch.max_threads);
    if (plan->min_packed != plan->max_packed)
      assert_in_range(1U << shape.teams % PACKED_WIDTHS, plan->min_packed, plan->max_packed);
  }
}

static void ample_work_fills_the_gpu(void **state) {
  (void)state;
  for (uint32_t teams = 300; teams < 1000000; teams += teams / 3) {
    OneLoop kernel = one_loop(1 << 20, 32);
    LaunchShape shape = shape_launch(&kernel.plan, &(Launch){.trip_count = teams});
    assert_true((uint64_t)shape.teams * shape.threads >= RESIDENT_THREADS * 0.6);
    kernel.plan.kind = PLAN_FLAT;
    shape = shape_launch(&kernel.plan, &(Launch){.trip_count = teams});
    assert_true((uint64_t)shape.teams * shape.threads >= MIN(teams, RESIDENT_THREADS));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(limits_hold),
                                     cmocka_unit_test(ample_work_fills_the_gpu)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
