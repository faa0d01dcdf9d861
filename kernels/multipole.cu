/* The twin of multipole.c: a thread a lookup. */
#include "twin.h"

constexpr int WINDOWS = 100, ORDERS = 4;

struct Pole {
  double2 position, total, absorption;
};

INLINE double2 times(double2 a, double2 b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

INLINE double2 real_over(double a, double2 b) {
  double scale = a / (b.x * b.x + b.y * b.y);
  return {scale * b.x, -scale * b.y};
}

INLINE double2 faddeeva(double2 z) {
  double2 square = times(z, z);
  double2 a = real_over(0.5124242, {square.x - 0.2752551, square.y});
  double2 b = real_over(0.05176536, {square.x - 2.724745, square.y});
  return times({-z.y, z.x}, {a.x + b.x, a.y + b.y});
}

TWIN multipole(int n, const double *__restrict__ energy, const double *__restrict__ radius,
               const int *__restrict__ start, const Pole *__restrict__ poles,
               double *__restrict__ section) {
  int i = grid_thread();
  if (i >= n)
    return;
  double2 factors[ORDERS];
  double root = sqrt(energy[i]), total = 0, absorption = 0;
#pragma unroll
  for (int l = 0; l < ORDERS; l++)
    sincos(-2 * radius[l] * root, &factors[l].y, &factors[l].x);
  int window = (int)(energy[i] * WINDOWS);
  for (unsigned k = start[window], end = start[window + 1]; k < end; k++) {
    Pole pole = poles[k];
    double2 w = faddeeva({8 * (root - pole.position.x), 6 + pole.position.y});
    total += times(pole.total, times(w, factors[k % ORDERS])).x;
    absorption += times(pole.absorption, w).x;
  }
  section[i] = total - absorption;
}
