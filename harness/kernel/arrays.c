/* A kernel's arrays and their seeded contents. */
#include "harness/kernel/kernel_main.h"

#include <err.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>

enum { MOST_ARRAYS = 256 };

typedef struct {
  KernelRole role;
  KernelElement element;
  size_t element_size, bytes;
  void *host, *device;
  void *original; /* on the device, once a second repeat needs it */
} Array;

static Array arrays[MOST_ARRAYS];
static int array_count;
static bool mapped;

/* SplitMix64. */
static uint64_t random_bits(void) {
  static uint64_t state;
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

double random_unit(void) { return (double)(random_bits() >> 11) * 0x1p-53; }

long random_below(long limit) { return limit > 0 ? (long)(random_bits() % (uint64_t)limit) : 0; }

long at_run_time(long value) { return value; }

static void fill(const Array *array) {
  if (array->element == KERNEL_FLOAT)
    for (size_t i = 0; i < array->bytes / sizeof(float); i++)
      ((float *)array->host)[i] = (float)(random_bits() >> 40) * 0x1p-24F;
  if (array->element == KERNEL_DOUBLE)
    for (size_t i = 0; i < array->bytes / sizeof(double); i++)
      ((double *)array->host)[i] = random_unit();
}

void *kernel_array(KernelRole role, KernelElement element, size_t element_size, long count) {
  if (mapped)
    errx(KERNEL_FAILED, "arrays must be made before the loop over measuring()");
  if (array_count == MOST_ARRAYS)
    errx(KERNEL_FAILED, "a kernel can have at most %d arrays", MOST_ARRAYS);
  /* An empty array still needs an address of its own. */
  size_t length = count ? (size_t)count : 1;
  void *host = calloc(length, element_size);
  if (!host)
    errx(KERNEL_FAILED, "no host memory for an array of %ld elements", count);
  Array *array = &arrays[array_count++];
  *array = (Array){role, element, element_size, length * element_size, host, NULL, NULL};
  if (role != KERNEL_SCRATCH)
    fill(array);
  return host;
}

static int gpu(void) { return omp_get_default_device(); }

static void copy(void *to, int to_device, const void *from, int from_device, size_t bytes) {
  if (omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device))
    errx(KERNEL_FAILED, "a copy of %zu bytes failed", bytes);
}

static void *upload(const Array *array) {
  void *device = omp_target_alloc(array->bytes, gpu());
  if (!device)
    errx(KERNEL_FAILED, "no device memory for an array of %zu bytes", array->bytes);
  copy(device, gpu(), array->host, omp_get_initial_device(), array->bytes);
  return device;
}

static void map(Array *array) {
  array->device = upload(array);
  if (omp_target_associate_ptr(array->host, array->device, array->bytes, 0, gpu()))
    errx(KERNEL_FAILED, "an array is mapped already; leave its mapping to the harness");
}

static void restore(Array *array) {
  if (!array->original)
    array->original = upload(array);
  copy(array->device, gpu(), array->original, gpu(), array->bytes);
}

void arrays_reset(void) {
  for (Array *array = arrays; array < arrays + array_count; array++)
    if (!mapped)
      map(array);
    else if (array->role != KERNEL_INPUT)
      restore(array);
  mapped = true;
}

void *on_device(const void *array) {
  for (int i = 0; i < array_count; i++)
    if (arrays[i].host == array)
      return &arrays[i].device;
  errx(KERNEL_FAILED, "on_device() takes what INPUT, OUTPUT or SCRATCH returned");
}

void twin_read(void *to, const void *array, size_t bytes) {
  twin_wait();
  copy(to, omp_get_initial_device(), *(void **)on_device(array), gpu(), bytes);
}

void arrays_check(void) {
  int number = 0;
  for (const Array *array = arrays; array < arrays + array_count; array++) {
    if (array->role != KERNEL_OUTPUT)
      continue;
    void *got = malloc(array->bytes);
    if (!got)
      errx(KERNEL_FAILED, "no host memory to check an array of %zu bytes", array->bytes);
    copy(got, omp_get_initial_device(), array->device, gpu(), array->bytes);
    check_array(++number, array->element, got, array->host, array->bytes, array->element_size);
    free(got);
  }
}

size_t arrays_memory(void) {
  size_t bytes = 0;
  for (int i = 0; i < array_count; i++)
    bytes += arrays[i].bytes * (arrays[i].role == KERNEL_INPUT ? 1 : 2);
  return bytes;
}

void arrays_free(void) {
  for (Array *array = arrays; array < arrays + array_count; array++) {
    omp_target_disassociate_ptr(array->host, gpu());
    omp_target_free(array->device, gpu());
    omp_target_free(array->original, gpu());
    free(array->host);
  }
}
