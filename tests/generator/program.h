/* A random program: one target region, with its helpers and its data. */
#pragma once

#include "tests/generator/scope.h"

/* The same seed always gives the same program. */
Generator *generate(uint32_t seed);
void generator_free(Generator *g);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Generator, generator_free)

/* A C file that runs the programs in order. It includes prelude.h. */
char *programs_source(Generator *const *programs, unsigned count);
