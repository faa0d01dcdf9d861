/* Advances many vibrating strings in time: a sequential loop of steps, each with stores that drive
   the string and record it, and two parallel updates. */
#include "kernel.h"

static void advance(int strings, int n, int steps, const float *drive, float *height, float *speed,
                    float *record) {
#pragma omp target teams distribute
  for (int s = 0; s < strings; s++) {
    float *u = height + (long)s * n, *v = speed + (long)s * n;
    for (int step = 0; step < steps; step++) {
      u[0] = drive[step];
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        v[i] += 0.25f * (u[i - 1] - 2 * u[i] + u[i + 1]);
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        u[i] += v[i];
      record[(long)s * steps + step] = u[n / 2];
    }
  }
}

KERNEL(.small = 128, .large = 1 << 17) {
  int strings = (int)size, n = (int)at_run_time(250), steps = (int)at_run_time(6);
  float *drive = INPUT(float, steps), *record = OUTPUT(float, size *steps);
  float *u = OUTPUT(float, size *n), *v = OUTPUT(float, size *n);
  while (measuring(4 * size * n * sizeof(float)))
    if (twin())
      LAUNCH("waves", blocks_for(strings, 4), 128, &strings, &n, &steps, on_device(drive),
             on_device(u), on_device(v), on_device(record));
    else
      advance(strings, n, steps, drive, u, v, record);
  for (int s = 0; s < strings; s++, u += n, v += n)
    for (int step = 0; step < steps; step++) {
      float left = u[0] = drive[step];
      for (int i = 1; i < n - 1; i++) {
        v[i] += 0.25f * (left - 2 * u[i] + u[i + 1]);
        left = u[i];
        u[i] += v[i];
      }
      *record++ = u[n / 2];
    }
}
