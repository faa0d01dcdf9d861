/* Delays signals by fractions of a sample: a helper fills a local array of taps, and opens its own
   region. */
#include "kernel.h"

enum { TAPS = 4 };

/* Lagrange interpolation between the two middle taps. */
static void cubic_taps(float t, float taps[TAPS]) {
  taps[0] = -t * (t - 1) * (t - 2) * (1.0f / 6);
  taps[1] = (t + 1) * (t - 1) * (t - 2) * 0.5f;
  taps[2] = -(t + 1) * t * (t - 2) * 0.5f;
  taps[3] = (t + 1) * t * (t - 1) * (1.0f / 6);
}

static void delay_signal(int samples, float delay, const float *in, float *out) {
  float taps[TAPS];
  cubic_taps(delay, taps);
#pragma omp parallel for
  for (int i = 0; i < samples; i++) {
    float sum = 0;
    for (int k = 0; k < TAPS; k++)
      sum += taps[k] * in[i + k];
    out[i] = sum;
  }
}

static void resample(int signals, int samples, const float *delay, const float *in, float *out) {
#pragma omp target teams distribute
  for (int s = 0; s < signals; s++)
    delay_signal(samples, delay[s], in + (long)s * (samples + TAPS), out + (long)s * samples);
}

KERNEL(.small = 256, .large = 1 << 17) {
  int signals = (int)size, samples = (int)at_run_time(480);
  float *delay = INPUT(float, signals), *in = INPUT(float, (samples + TAPS) * size);
  float *out = OUTPUT(float, size *samples);
  while (measuring(2 * size * samples * sizeof(float)))
    if (twin())
      LAUNCH("resample", blocks_for(signals, 4), 128, &signals, &samples, on_device(delay),
             on_device(in), on_device(out));
    else
      resample(signals, samples, delay, in, out);
  for (int s = 0; s < signals; s++, in += TAPS) {
    float taps[TAPS];
    cubic_taps(delay[s], taps);
    for (int i = 0; i < samples; i++, in++)
      *out++ = taps[0] * in[0] + taps[1] * in[1] + taps[2] * in[2] + taps[3] * in[3];
  }
}
