/* Adds symbols to a finished cubin. */
#pragma once

#include "optimizer/driver/words.h"

/* The variable with the first of the names is an array with an element for each. Returns a copy of
   the cubin in which each element is a variable of its name. No code or data changes. */
GBytes *cubin_name_elements(GBytes *original, const Words *names);
