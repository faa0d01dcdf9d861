/* The sizes at which kernels run. */
#pragma once

#include "kernels/kernel.h"

#include <glib.h>

/* Parses --sizes: a comma-separated list of numbers, "small", "large" and "sweep". NULL stands for
   the device's usual size. Exits on a bad list. */
GArray *sizes_parse(const char *list);

/* One kernel's sizes, as longs in rising order. */
GArray *sizes_resolve(const GArray *requests, KernelInfo info, bool simulated);
