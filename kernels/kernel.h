/* The interface between a kernel and the harness. A kernel is one C file:

     // The first sentence of the opening comment is what `lockstep-bench list` shows.
     #include "kernel.h"

     KERNEL(.small = 4096, .large = 1 << 26) {
       float *x = INPUT(float, size), *y = OUTPUT(float, size);
       while (measuring(3 * size * sizeof(float))) {
     #pragma omp target teams distribute parallel for
         for (long i = 0; i < size; i++) y[i] += 2 * x[i];
       }
       for (long i = 0; i < size; i++) y[i] += 2 * x[i];
     }

   Each array has a copy on the host and one on the device. What comes before the loop prepares the
   host's copies, the loop works on the device's, and what follows it is the sequential reference,
   which finds the host's copies as they were before the loop. The harness then compares the two. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  long small; /* the size on the simulator */
  long large; /* the size on a GPU */
  /* How far a floating-point result may lie from the reference, relative to the larger of the
     reference and its array's root mean square. By default 1e-4 for float, 1e-9 for double. */
  double tolerance;
} KernelInfo;

extern const KernelInfo kernel_info;
void kernel_main(long size);

/* Opens the kernel's body, in which `size` is any number from 1 up: sweeps vary it. */
#define KERNEL(...)                                                                                \
  const KernelInfo kernel_info = {__VA_ARGS__};                                                    \
  void kernel_main(long size)

/* Arrays, which the harness frees. They are present on the device in the loop, so a region needs no
   map clause for them, and one that it has copies nothing. Real and complex arrays start with
   seeded values in [0, 1), and all others with zeros; overwrite them before the loop as needed.

   INPUT:   uploaded once.
   OUTPUT:  put back to its first values before each repeat, and compared at the end. Elements that
            are not real or complex numbers must be equal byte for byte.
   SCRATCH: all zeros, put back before each repeat, and not compared. */
#define INPUT(type, count) KERNEL_ARRAY(KERNEL_INPUT, type, count)
#define OUTPUT(type, count) KERNEL_ARRAY(KERNEL_OUTPUT, type, count)
#define SCRATCH(type, count) KERNEL_ARRAY(KERNEL_SCRATCH, type, count)

/* True while the harness wants another repeat. `bytes` is the least traffic to and from device
   memory that one repeat needs, from which bandwidth is reported; 0 if it is beside the point. */
bool measuring(size_t bytes);

/* Compares a scalar that the last repeat produced, such as a reduction's result. */
#define EXPECT(got, want)                                                                          \
  kernel_expect(#got, KERNEL_ELEMENT(got), (long double)(got), (long double)(want))

/* Seeded random numbers, the same in every run: in [0, 1), and in [0, limit). */
double random_unit(void);
long random_below(long limit);

/* Returns its argument, which the compiler then cannot treat as a constant. */
long at_run_time(long value);

/* The CUDA twin: NAME.cu beside NAME.c holds device-only `extern "C"` kernels. In the loop,

     if (twin())
       LAUNCH("axpy", blocks_for(size, 256), 256, &size, on_device(x), on_device(y));
     else
       axpy(size, x, y);

   A repeat may launch several kernels; their times add up. */
bool twin(void);

typedef struct {
  unsigned x, y, z; /* 0 stands for 1 */
} Extent;

/* Each argument is the address of a value of the parameter's exact type, or on_device(array). */
#define LAUNCH(name, blocks, threads, ...)                                                         \
  twin_launch(name, (Extent){.x = (unsigned)(blocks)}, (Extent){.x = (unsigned)(threads)}, 0,      \
              (void *[]){__VA_ARGS__})
void twin_launch(const char *name, Extent blocks, Extent threads, size_t shared_bytes,
                 void **arguments);

/* A launch argument that stands for the device's copy of an array. */
void *on_device(const void *array);

/* Waits for the launches so far, and copies the first bytes of the device's copy of an array. */
void twin_read(void *to, const void *array, size_t bytes);

static inline long blocks_for(long items, long per_block) {
  return (items + per_block - 1) / per_block;
}

/* What the macros above expand to. */
typedef enum { KERNEL_INPUT, KERNEL_OUTPUT, KERNEL_SCRATCH } KernelRole;
typedef enum { KERNEL_EXACT, KERNEL_FLOAT, KERNEL_DOUBLE } KernelElement;
void *kernel_array(KernelRole role, KernelElement element, size_t element_size, long count);
void kernel_expect(const char *name, KernelElement element, long double got, long double want);

#define KERNEL_ELEMENT(value)                                                                      \
  _Generic((value),                                                                                \
      float: KERNEL_FLOAT,                                                                         \
      float _Complex: KERNEL_FLOAT,                                                                \
      double: KERNEL_DOUBLE,                                                                       \
      double _Complex: KERNEL_DOUBLE,                                                              \
      default: KERNEL_EXACT)
#define KERNEL_ARRAY(role, type, count)                                                            \
  ((__typeof__(type) *)kernel_array(role, KERNEL_ELEMENT(*(__typeof__(type) *)0), sizeof(type),    \
                                    count))
