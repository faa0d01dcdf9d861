/* `make bench-sim`: how fast the simulator itself is. Each figure is from the least CPU time of a
   few whole lockstep-sim commands, start-up included.
   Usage: speed SIMULATOR PROGRAM COUNTS_FILE [JSON_FILE] */
#include "common/error.h"
#include "common/output.h"
#include "harness/sim/machine/h100.h"
#include "harness/sim/machine/machine.h"

#include <jansson.h>
#include <math.h>
#include <sys/resource.h>

enum { RUNS = 3 };

typedef struct {
  double seconds, checked_seconds, instructions, thread_barriers;
} Measurement;

static double children_seconds(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double least_seconds(const char *const *command) {
  double least = INFINITY;
  for (int run = 0; run < RUNS; run++) {
    g_autoptr(GError) error = NULL;
    double before = children_seconds();
    int status;
    if (!g_spawn_sync(NULL, (char **)command, NULL, 0, NULL, NULL, NULL, NULL, &status, &error) ||
        !g_spawn_check_wait_status(status, &error))
      die(1, "%s: %s", command[0], error->message);
    least = fmin(least, children_seconds() - before);
  }
  return least;
}

static double figure(const json_t *launch_counts, const char *key) {
  return json_number_value(json_object_get(launch_counts, key));
}

static Measurement measure(char **argv, const char *kernel) {
  g_autofree char *option = g_strconcat("--counts=", argv[3], NULL);
  Measurement result = {
      .seconds = least_seconds((const char *[]){argv[1], option, argv[2], kernel, NULL}),
      .checked_seconds =
          least_seconds((const char *[]){argv[1], "--check", argv[2], kernel, NULL})};
  json_t *counts = json_load_file(argv[3], 0, NULL), *each;
  size_t index;
  json_array_foreach (json_object_get(counts, "launches"), index, each) {
    result.instructions += figure(each, "thread_instructions");
    result.thread_barriers += figure(each, "barriers") * figure(each, "threads");
  }
  json_decref(counts);
  printf("%-9s %13.0f %9.3f %12.0f %9.3f %9.1f\n", kernel, result.instructions, result.seconds,
         result.instructions / result.seconds / 1e6, result.checked_seconds,
         result.checked_seconds / result.seconds);
  return result;
}

static char *machine_name(void) {
  g_autofree char *text = NULL;
  g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL);
  g_auto(GStrv) found = g_regex_split_simple("model name\\s*: (.*)", text ?: "", 0, 0);
  return g_strdup_printf("%s, %u cores", found[0] && found[1] ? found[1] : "unknown CPU",
                         g_get_num_processors());
}

static void write_figures(const char *path, double rate, double barrier, double slowdown) {
  g_autofree char *machine = machine_name();
  json_t *figures = json_pack("{s:s, s:i, s:s, s:[{s:f, s:f, s:f, s:i, s:i, s:i}]}", "format",
                              "lockstep-simulator-speed", "version", 1, "machine", machine, "rows",
                              "thread_instructions_per_second", rate, "barrier_ns_per_thread",
                              barrier, "check_slowdown", slowdown, "barrier_weight", BARRIER_COST,
                              "heap_call_weight", HEAP_CALL_COST, "resident_warps", H100_WARPS);
  g_autofree char *text = json_dumps(figures, JSON_INDENT(1) | JSON_REAL_PRECISION(3));
  g_autoptr(GError) error = NULL;
  json_decref(figures);
  if (!write_output(path, text, strlen(text), &error))
    die(1, "%s", error->message);
}

int main(int argc, char **argv) {
  static const char *const kernels[] = {"empty", "compute", "barriers", "stencil", "product"};
  enum { COMPUTE = 1, BARRIERS };
  if (argc < 4)
    die(1, "usage: speed SIMULATOR PROGRAM COUNTS_FILE [JSON_FILE]");
  printf("%-9s %13s %9s %12s %9s %9s\n", "kernel", "thread instr", "CPU s", "M instr/s",
         "--check s", "slowdown");
  Measurement results[G_N_ELEMENTS(kernels)];
  double slowdown = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
    results[i] = measure(argv, kernels[i]);
    slowdown = fmax(slowdown, results[i].checked_seconds / results[i].seconds);
  }
  double rate = results[COMPUTE].instructions / results[COMPUTE].seconds;
  double barrier = results[BARRIERS].seconds / results[BARRIERS].thread_barriers * 1e9;
  printf("\ncompute-bound: %.0f million thread instructions a second\n"
         "a barrier, with its loop: %.1f ns a thread\n"
         "--check: at most %.1f times slower\n",
         rate / 1e6, barrier, slowdown);
  if (argc > 4)
    write_figures(argv[4], rate, barrier, slowdown);
  return 0;
}
