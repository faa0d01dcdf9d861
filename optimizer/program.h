/* The state of one run of the optimizer, which every analysis and transform is handed. */
#pragma once

#include "optimizer/launch/plan.h"
#include "optimizer/lockstep.h"
#include "optimizer/runtime.h"
#include "optimizer/targets.h"

/* In pipeline order; pipeline.c has the table. */
typedef enum {
  SPECIALIZE,
  SERIALIZE_NESTED,
  FOLD_RUNTIME,
  LOWER_WORKSHARING,
  LOWER_REDUCTIONS,
  HEAP_TO_STACK,
  PRIVATIZE,
  HEAP_TO_SHARED,
  SPMDIZE,
  GROUP_GUARDS,
  ELIMINATE_BARRIERS,
  NESTED_PARALLELISM,
  STATE_MACHINE,
  SIZE_LAUNCH,
  TRANSFORM_COUNT
} TransformId;

typedef enum { MODE_GENERIC = 1, MODE_SPMD = 2, MODE_CONVERTED = 3 } Mode;

/* The fields of the configuration that opens a kernel environment. */
typedef enum {
  SETTING_STATE_MACHINE,
  SETTING_MAY_NEST,
  SETTING_MODE,
  SETTING_MIN_THREADS,
  SETTING_MAX_THREADS,
  SETTING_MIN_TEAMS,
  SETTING_MAX_TEAMS,
  SETTING_REDUCTION_SIZE,
  SETTING_REDUCTION_SLOTS,
  SETTING_COUNT
} Setting;

typedef struct {
  Value function, environment;
  Mode original_mode;
  int64_t original_max_threads;
  unsigned warp_size;
  unsigned guards;
  bool runtime_free;
  bool combined;       /* its teams and threads share out the iterations of one loop */
  bool minds_shape;    /* it asks for thread or team numbers */
  bool minds_limit;    /* it asks how many threads a region could have */
  bool names_threads;  /* a region has a num_threads clause */
  bool limit_is_asked; /* those clauses have become its thread limit */
  Fit fit;             /* what its fitted version counts on, if it gets one */
} Kernel;

typedef struct CallGraph CallGraph;

typedef struct {
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
  Builder builder;
  const Target *target;
  LockstepOptions options;
  List *kernels;
  LLVMModuleRef library; /* our device code, until it is linked in */
  CallGraph *graph;      /* built on demand */
  bool untidy;           /* changed since the last clean-up */
  GByteArray *launch_plans;
  LockstepReport *report;
} Program;

bool is_enabled(const Program *program, TransformId transform);
/* Drops what is known about the IR. Follows every change to calls. */
void forget_analyses(Program *program);

/* The kernels in Clang's own form: one __kmpc_target_init, whose result only tells workers from
   the rest. */
List *find_kernels(const Program *program);
Value init_call_of(const Kernel *kernel);
/* The caller owns the copy, which is not in the program's list. `words` are further parameters. */
Kernel copy_kernel(const Program *program, const Kernel *kernel, const char *suffix,
                   unsigned words);
int64_t setting_of(const Kernel *kernel, Setting setting);
void set_setting(Kernel *kernel, Setting setting, int64_t value);
static inline Mode mode_of(const Kernel *kernel) { return (Mode)setting_of(kernel, SETTING_MODE); }
