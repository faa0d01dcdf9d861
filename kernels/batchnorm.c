/* Batch normalization: a handful of teams, each with a long two-variable reduction and update. */
#include "kernel.h"

#include <math.h>

enum { CHANNELS = 24 };

static void standardize(int channels, int n, const float *in, float *out) {
#pragma omp target teams distribute
  for (int c = 0; c < channels; c++) {
    const float *x = in + (long)c * n;
    double sum = 0, squares = 0;
#pragma omp parallel for reduction(+ : sum, squares)
    for (int i = 0; i < n; i++) {
      sum += x[i];
      squares += (double)x[i] * x[i];
    }
    double mean = sum / n;
    float shift = (float)mean, scale = (float)(1 / sqrt(squares / n - mean * mean + 1e-5));
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      out[(long)c * n + i] = (x[i] - shift) * scale;
  }
}

KERNEL(.small = 10000, .large = 1 << 20) {
  int n = (int)size, channels = (int)at_run_time(CHANNELS);
  float *in = INPUT(float, size *channels), *out = OUTPUT(float, size *channels);
  while (measuring(2 * size * channels * sizeof(float)))
    if (twin())
      LAUNCH("batchnorm", channels, 1024, &n, on_device(in), on_device(out));
    else
      standardize(channels, n, in, out);
  for (int c = 0; c < channels; c++, in += n, out += n) {
    double mean = 0, variance = 0;
    for (int i = 0; i < n; i++)
      mean += (double)in[i] / n;
    for (int i = 0; i < n; i++)
      variance += (in[i] - mean) * (in[i] - mean) / n;
    for (int i = 0; i < n; i++)
      out[i] = (float)((in[i] - mean) / sqrt(variance + 1e-5));
  }
}
