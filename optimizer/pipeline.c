#include "common/error.h"
#include "optimizer/lockstep.h"

static const char *const names[] = {"specialize",         "serialize-nested",   "fold-runtime",
                                    "lower-worksharing",  "lower-reductions",   "privatize",
                                    "heap-to-stack",      "heap-to-shared",     "spmdize",
                                    "group-guards",       "eliminate-barriers", "state-machine",
                                    "nested-parallelism", "size-launch"};
struct LockstepReport {
  int unused;
};
unsigned lockstep_transform_count(void) { return G_N_ELEMENTS(names); }
const char *lockstep_transform_name(unsigned index) { return names[index]; }
const char *lockstep_transform_summary(unsigned index) { return names[index]; }
bool lockstep_parse_transforms(const char *list, LockstepTransforms *set, GError **error) {
  g_auto(GStrv) words = g_strsplit(list, ",", 0);
  for (char **word = words; *word; word++) {
    unsigned i = 0;
    while (i < G_N_ELEMENTS(names) && strcmp(names[i], *word))
      i++;
    if (i == G_N_ELEMENTS(names))
      return fail(error, "unknown transform '%s'", *word);
    *set |= 1u << i;
  }
  return true;
}
LockstepReport *lockstep_optimize(LLVMModuleRef module, LockstepOptions options, GError **error) {
  (void)module, (void)options, (void)error;
  return g_new0(LockstepReport, 1);
}
void lockstep_report_set_registers(LockstepReport *report, const char *kernel, unsigned registers) {
  (void)report, (void)kernel, (void)registers;
}
void lockstep_report_print(const LockstepReport *report, LockstepReportFormat format, FILE *out) {
  (void)report, (void)format, (void)out;
}
GBytes *lockstep_report_launch_table(const LockstepReport *report) {
  (void)report;
  return NULL;
}
void lockstep_report_free(LockstepReport *report) { g_free(report); }
