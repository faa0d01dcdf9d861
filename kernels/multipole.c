/* Resonance cross sections in the manner of RSBench: complex arithmetic over a window of poles. */
#include "kernel.h"

#include <math.h>

enum { WINDOWS = 100, ORDERS = 4 };

typedef struct {
  double re, im;
} Complex;

typedef struct {
  Complex position, total, absorption;
} Pole;

static Complex times(Complex a, Complex b) {
  return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static Complex real_over(double a, Complex b) {
  double scale = a / (b.re * b.re + b.im * b.im);
  return (Complex){scale * b.re, -scale * b.im};
}

/* The Faddeeva function away from the origin, by Gauss-Hermite quadrature in four points. */
static Complex faddeeva(Complex z) {
  Complex square = times(z, z);
  Complex a = real_over(0.5124242, (Complex){square.re - 0.2752551, square.im});
  Complex b = real_over(0.05176536, (Complex){square.re - 2.724745, square.im});
  return times((Complex){-z.im, z.re}, (Complex){a.re + b.re, a.im + b.im});
}

static void phase_factors(double root, const double *radius, Complex *factors) {
  for (int l = 0; l < ORDERS; l++) {
    double phase = 2 * radius[l] * root;
    factors[l] = (Complex){cos(phase), -sin(phase)};
  }
}

static double scattering(double energy, const double *radius, const int *start, const Pole *poles) {
  Complex factors[ORDERS];
  double root = sqrt(energy), total = 0, absorption = 0;
  phase_factors(root, radius, factors);
  int window = (int)(energy * WINDOWS);
  for (int k = start[window]; k < start[window + 1]; k++) {
    Pole pole = poles[k];
    Complex w = faddeeva((Complex){8 * (root - pole.position.re), 6 + pole.position.im});
    total += times(pole.total, times(w, factors[k % ORDERS])).re;
    absorption += times(pole.absorption, w).re;
  }
  return total - absorption;
}

KERNEL(.small = 4096, .large = 1 << 22) {
  int n = (int)size, *start = INPUT(int, WINDOWS + 1);
  for (int w = 0; w < WINDOWS; w++)
    start[w + 1] = start[w] + 6 + (int)random_below(9);
  Pole *poles = (Pole *)INPUT(double, sizeof(Pole) / sizeof(double) * start[WINDOWS]);
  double *radius = INPUT(double, ORDERS), *energy = INPUT(double, n), *section = OUTPUT(double, n);
  while (measuring(0))
    if (twin())
      LAUNCH("multipole", blocks_for(n, 128), 128, &n, on_device(energy), on_device(radius),
             on_device(start), on_device(poles), on_device(section));
    else {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        section[i] = scattering(energy[i], radius, start, poles);
    }
  for (int i = 0; i < n; i++)
    section[i] = scattering(energy[i], radius, start, poles);
}
