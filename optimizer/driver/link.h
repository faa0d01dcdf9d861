/* The link job: device images first, and then the host's link with them in it. */
#pragma once

#include "optimizer/driver/options.h"

/* Does a job that Clang planned for its linker wrapper or for the linker. `pending` is from
 * run_compile_jobs(). Returns the exit status.
 */
int link_program(const Options *options, const Words *job, GHashTable *pending);

/* The folder of libomp and libomptarget, by a path that outlives a build folder. */
const char *runtime_folder(void);
