/* The parts of a kernel's main program, which lockstep-bench links with each kernel. They are host
   code on OpenMP's device memory routines, so they add nothing to the device image. */
#pragma once

#include "kernels/kernel.h"

enum { KERNEL_PASSED = 0, KERNEL_WRONG = 1, KERNEL_FAILED = 3 };

/* Maps the arrays the first time, and later puts back those that a repeat changes. */
void arrays_reset(void);

/* Compares the device's outputs with the host's. */
void arrays_check(void);

/* The device memory that the arrays take while they are sampled. */
size_t arrays_memory(void);

void arrays_free(void);

/* Keeps a message about the first element that differs. */
void check_array(int number, KernelElement element, const void *got, const void *want, size_t bytes,
                 size_t element_size);

/* Why the kernel is wrong, or NULL. */
const char *check_failure(void);

/* Waits for the twin's launches, if there are any. */
void twin_wait(void);

bool twin_launched(void);
