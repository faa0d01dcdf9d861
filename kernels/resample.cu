/* The twin of resample.c: a warp a signal, with the taps in each lane's registers. */
#include "twin.h"

TWIN resample(int signals, int samples, const float *__restrict__ delay,
              const float *__restrict__ in, float *__restrict__ out) {
  int s = grid_warp();
  if (s >= signals)
    return;
  float t = delay[s];
  float taps[] = {-t * (t - 1) * (t - 2) * (1.0f / 6), (t + 1) * (t - 1) * (t - 2) * 0.5f,
                  -(t + 1) * t * (t - 2) * 0.5f, (t + 1) * t * (t - 1) * (1.0f / 6)};
  in += (long)s * (samples + 4);
  out += (long)s * samples;
  for (int i = lane(); i < samples; i += WARP)
    out[i] = taps[0] * in[i] + taps[1] * in[i + 1] + taps[2] * in[i + 2] + taps[3] * in[i + 3];
}
