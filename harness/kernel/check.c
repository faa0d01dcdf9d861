/* Compares results with the sequential reference, and keeps the first difference. A reference that
   is not finite matches only the same infinity: a NaN on both sides proves nothing. */
#include "harness/kernel/kernel_main.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char failure[256];
static bool checked;

__attribute__((format(printf, 1, 2))) static void differ(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!*failure)
    vsnprintf(failure, sizeof failure, format, arguments);
  va_end(arguments);
}

static double tolerance_of(KernelElement element) {
  if (kernel_info.tolerance > 0)
    return kernel_info.tolerance;
  return element == KERNEL_FLOAT ? 1e-4 : 1e-9;
}

static bool close_enough(double got, double want, double scale, double tolerance) {
  return got == want || (isfinite(want) && fabs(got - want) <= tolerance * fmax(fabs(want), scale));
}

static double real_at(KernelElement element, const void *array, size_t i) {
  return element == KERNEL_FLOAT ? ((const float *)array)[i] : ((const double *)array)[i];
}

static double root_mean_square(KernelElement element, const void *array, size_t count) {
  long double sum = 0;
  for (size_t i = 0; i < count; i++) {
    long double value = real_at(element, array, i);
    if (isfinite(value))
      sum += value * value;
  }
  return (double)sqrtl(sum / count);
}

static void check_reals(int number, KernelElement element, const void *got, const void *want,
                        size_t bytes, size_t element_size) {
  size_t real_size = element == KERNEL_FLOAT ? sizeof(float) : sizeof(double);
  size_t count = bytes / real_size;
  double scale = root_mean_square(element, want, count), tolerance = tolerance_of(element);
  for (size_t i = 0; i < count && !*failure; i++)
    if (!close_enough(real_at(element, got, i), real_at(element, want, i), scale, tolerance))
      differ("output %d, element %zu: %.12g, but the reference has %.12g", number,
             i * real_size / element_size, real_at(element, got, i), real_at(element, want, i));
}

void check_array(int number, KernelElement element, const void *got, const void *want, size_t bytes,
                 size_t element_size) {
  checked = true;
  if (element != KERNEL_EXACT) {
    check_reals(number, element, got, want, bytes, element_size);
    return;
  }
  for (size_t at = 0; at < bytes && !*failure; at += element_size)
    if (memcmp((const char *)got + at, (const char *)want + at, element_size) != 0)
      differ("output %d, element %zu: differs from the reference", number, at / element_size);
}

void kernel_expect(const char *name, KernelElement element, long double got, long double want) {
  checked = true;
  int digits = element == KERNEL_EXACT ? 20 : 12;
  if (element == KERNEL_EXACT ? got != want
                              : !close_enough((double)got, (double)want, 0, tolerance_of(element)))
    differ("%s: %.*Lg, but the reference has %.*Lg", name, digits, got, digits, want);
}

const char *check_failure(void) {
  if (!checked)
    return "nothing was checked: the kernel has no OUTPUT and no EXPECT";
  return *failure ? failure : NULL;
}
