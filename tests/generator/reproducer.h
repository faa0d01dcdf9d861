/* A failing program as a file that is also a test. */
#pragma once

#include "tests/generator/trial.h"

/* Tries the program alone and, if `shrinking`, makes it and its list of disabled transforms small.
   Returns the path of the file that it wrote in `folder`. */
char *write_reproducer(const Setup *setup, uint32_t seed, const Verdict *verdict, bool shrinking,
                       const char *folder);
