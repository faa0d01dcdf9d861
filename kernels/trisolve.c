/* Batched triangular solves: a sequential loop over the unknowns, each with a parallel update. */
#include "kernel.h"

/* Each lower triangle is stored by columns. The solutions replace the right-hand sides. */
static void solve(int systems, int n, const double *matrices, double *sides) {
#pragma omp target teams distribute
  for (int s = 0; s < systems; s++) {
    const double *lower = matrices + (long)s * n * n;
    double *x = sides + (long)s * n;
    for (int j = 0; j < n; j++) {
      double solved = x[j] / lower[j * n + j];
      x[j] = solved;
#pragma omp parallel for
      for (int i = j + 1; i < n; i++)
        x[i] -= lower[j * n + i] * solved;
    }
  }
}

KERNEL(.small = 128, .large = 1 << 17) {
  int systems = (int)size, n = (int)at_run_time(24);
  long unknowns = size * n;
  double *matrices = INPUT(double, n *unknowns), *sides = OUTPUT(double, unknowns);
  for (long j = 0; j < unknowns; j++)
    matrices[j * n + j % n] += n;
  while (measuring(unknowns * (n + 5) / 2 * sizeof(double)))
    if (twin())
      LAUNCH("trisolve", blocks_for(systems, 4), 128, &systems, &n, on_device(matrices),
             on_device(sides));
    else
      solve(systems, n, matrices, sides);
  for (long s = 0; s < systems; s++) {
    double *lower = matrices + s * n * n, *x = sides + s * n;
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < i; j++)
        x[i] -= lower[j * n + i] * x[j];
      x[i] /= lower[i * n + i];
    }
  }
}
