/* The twins of stream.c: one element a thread. */
#include "twin.h"

TWIN copy(int n, const double *__restrict__ a, double *__restrict__ c) {
  int i = grid_thread();
  if (i < n)
    c[i] = a[i];
}

TWIN multiply(int n, double scale, double *__restrict__ b, const double *__restrict__ c) {
  int i = grid_thread();
  if (i < n)
    b[i] = scale * c[i];
}

TWIN add(int n, const double *__restrict__ a, const double *__restrict__ b,
         double *__restrict__ c) {
  int i = grid_thread();
  if (i < n)
    c[i] = a[i] + b[i];
}
