/* The pipeline: one table drives the run, --disable, --list and the benchmark's variants. */
#include "common/error.h"
#include "optimizer/lowering/library.h"
#include "optimizer/passes.h"
#include "optimizer/report.h"

#include <llvm-c/Analysis.h>

typedef struct {
  const char *name, *summary;
  bool (*run)(Program *program);
  bool (*then[2])(Program *program); /* steps that run next, even if the transform is off */
} Transform;

static const Transform transforms[TRANSFORM_COUNT] = {
    [SPECIALIZE] = {"specialize",
                    "gives each kernel its own copy of what it calls, one for each context",
                    specialize,
                    {flatten, repair_lastprivate}},
    [SERIALIZE_NESTED] = {"serialize-nested",
                          "turns a nested parallel region into a plain call",
                          serialize_nested,
                          {NULL}},
    [FOLD_RUNTIME] = {"fold-runtime",
                      "folds and deduplicates runtime queries",
                      fold_runtime,
                      {NULL}},
    [LOWER_WORKSHARING] = {"lower-worksharing",
                           "turns distribute and for into index arithmetic",
                           lower_worksharing,
                           {NULL}},
    [LOWER_REDUCTIONS] = {"lower-reductions",
                          "turns reductions into shuffles",
                          lower_reductions,
                          {rotate_loops}},
    [HEAP_TO_STACK] = {"heap-to-stack",
                       "puts a local that only one thread uses on its stack",
                       heap_to_stack,
                       {tidy}},
    [PRIVATIZE] = {"privatize",
                   "inlines parallel regions, and keeps what they capture in registers",
                   privatize,
                   {NULL}},
    [HEAP_TO_SHARED] = {"heap-to-shared",
                        "puts a local that a team shares in shared memory",
                        heap_to_shared,
                        {NULL}},
    [SPMDIZE] = {"spmdize",
                 "converts a generic kernel to SPMD mode, guarding its side effects",
                 spmdize,
                 {NULL}},
    /* spmdize asks for this one as it places each guard. */
    [GROUP_GUARDS] = {"group-guards",
                      "merges guards over reads, branches and whole loops",
                      NULL,
                      {NULL}},
    [ELIMINATE_BARRIERS] = {"eliminate-barriers",
                            "keeps a barrier only where a dependence crosses threads",
                            eliminate_barriers,
                            {repair}},
    [NESTED_PARALLELISM] = {"nested-parallelism",
                            "tells the runtime whether a kernel can nest regions",
                            nested_parallelism,
                            {NULL}},
    [STATE_MACHINE] = {"state-machine",
                       "gives a generic kernel direct calls to its regions",
                       state_machine,
                       {choose_runtime_free}},
    [SIZE_LAUNCH] = {"size-launch",
                     "fits the launch shape to the work, where the program leaves it open",
                     size_launch,
                     {NULL}},
};

unsigned lockstep_transform_count(void) { return TRANSFORM_COUNT; }
const char *lockstep_transform_name(unsigned index) { return transforms[index].name; }
const char *lockstep_transform_summary(unsigned index) { return transforms[index].summary; }

bool lockstep_parse_transforms(const char *list, LockstepTransforms *set, GError **error) {
  g_auto(GStrv) words = g_strsplit(list, ",", 0);
  for (char **word = words; *word; word++) {
    unsigned i = 0;
    if (!*g_strstrip(*word))
      continue;
    while (i < TRANSFORM_COUNT && strcmp(transforms[i].name, *word) != 0)
      i++;
    if (i == TRANSFORM_COUNT)
      return fail(error, "unknown transform '%s'; lockstep-opt --list names them", *word);
    *set |= 1U << i;
  }
  return true;
}

static bool verify(LLVMModuleRef module, const char *what, GError **error) {
  char *message = NULL;
  bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
  if (broken)
    fail(error, "%s: %.*s", what, (int)strcspn(message, "\n"), message);
  LLVMDisposeMessage(message);
  return !broken;
}

static void run(Program *program, bool (*pass)(Program *program)) {
  if (pass && pass(program)) {
    forget_analyses(program);
    program->untidy = true;
  }
}

static void run_pipeline(Program *program) {
  run(program, prepare);
  for (TransformId id = 0; id < TRANSFORM_COUNT; id++) {
    run(program, is_enabled(program, id) ? transforms[id].run : NULL);
    run(program, transforms[id].then[0]);
    run(program, transforms[id].then[1]);
  }
  run(program, survey);
  run(program, drop_runtime);
  run(program, bind_library);
}

LockstepReport *lockstep_optimize(LLVMModuleRef module, LockstepOptions options, GError **error) {
  const char *triple = LLVMGetTarget(module);
  const Target *target = target_for(triple);
  if (!target) {
    if (*triple)
      fail(error, "the module is for %s, not for an NVIDIA or AMD GPU", triple);
    else
      fail(error, "the module has no target triple; give one with --triple");
    return NULL;
  }
  if (!verify(module, "the module is not valid", error))
    return NULL;
  LLVMSetIsNewDbgInfoFormat(module, true);
  Program program = {module,
                     LLVMGetModuleDataLayout(module),
                     LLVMCreateBuilderInContext(LLVMGetModuleContext(module)),
                     target,
                     options,
                     list_new(),
                     .launch_plans = g_byte_array_new(),
                     .report = report_new()};
  program.library = load_library(&program);
  run_pipeline(&program);
  program.report->launch_table = g_byte_array_free_to_bytes(program.launch_plans);
  g_ptr_array_unref(program.kernels);
  LLVMDisposeBuilder(program.builder);
  if (!verify(module, "internal error, please report it: the optimizer made invalid IR", error))
    g_clear_pointer(&program.report, lockstep_report_free);
  return program.report;
}
