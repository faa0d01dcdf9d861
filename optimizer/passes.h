/* Everything that the pipeline runs. Each returns whether it changed the module. */
#pragma once

#include "optimizer/program.h"

/* steps/: these always run. */
bool prepare(Program *program);
bool repair_lastprivate(Program *program);
bool flatten(Program *program);
bool inline_calls(Program *program);
bool tidy(Program *program);
bool rotate_loops(Program *program);
bool repair(Program *program);
bool choose_runtime_free(Program *program);
bool survey(Program *program);
bool drop_runtime(Program *program);
bool bind_library(Program *program);

/* transforms/: users can switch these off. */
bool specialize(Program *program);
bool resolve_indirect_calls(Program *program);
bool serialize_nested(Program *program);
bool fold_runtime(Program *program);
bool lower_worksharing(Program *program);
bool lower_reductions(Program *program);
bool heap_to_stack(Program *program);
bool privatize(Program *program);
bool heap_to_shared(Program *program);
bool spmdize(Program *program);
bool eliminate_barriers(Program *program);
bool state_machine(Program *program);
bool nested_parallelism(Program *program);
bool size_launch(Program *program);

/* Parts of bind_library, for before and after it inlines our device code. */
void add_fitted_versions(Program *program);
void pass_launch_words(Program *program);

/* Whether LLVM's runtime calls the function: a region's wrapper, or a reduction's helper. */
bool is_runtime_helper(Value function);
/* Takes from a function that synchronises the attributes which say that it does not. */
void admit_synchronization(Value function);
