/* The device code that lockstep-cc embedded in the running program and its libraries. This file
   needs only the C library, since it is preloaded into every process under lockstep-sim. */
#pragma once

#include "common/embedded.h"

#include <stdbool.h>

/* The first note for which `wanted` is true, or NULL. */
const EmbeddedImage *find_note(bool (*wanted)(const EmbeddedImage *note, const void *data),
                               const void *data);

/* The architecture of the simulated device: --arch, else sm_90 if the program has code for it,
   else the first that it has code for. */
const char *simulated_arch(void);

bool is_amd_arch(const char *arch);

/* The number in an NVIDIA architecture's name. AMD code travels as sm_90. */
unsigned compute_capability(const char *arch);
