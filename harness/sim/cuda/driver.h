/* The stand-in CUDA driver: the part of cuda.h that libomptarget and programs which launch their
   own kernels use. There is one device with one context. All work is done before the call that asks
   for it returns, under one lock, so streams and events have nothing to wait for. */
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include "harness/sim/machine/report.h"

extern GMutex driver_mutex;

/* Holds the driver's lock to the end of the scope. */
#define LOCK_DRIVER()                                                                              \
  g_autoptr(GMutexLocker) locker_ G_GNUC_UNUSED = g_mutex_locker_new(&driver_mutex)

/* Says why hardware would refuse a request, and returns `result`. */
CUresult refuse(CUresult result, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* cuda.h renames some functions NAME_v2, and libomptarget looks some of those up by their old
   names. This exports the old name too. */
#define ALSO_UNVERSIONED(name)                                                                     \
  extern typeof(name##_v2) name##_old __asm__(#name)                                               \
      __attribute__((alias(#name "_v2"), visibility("default")))
