/* Gathers and weights rows of an embedding table: many teams, each with a loop of 16 iterations. */
#include "kernel.h"

static void gather(int tokens, int width, const int *token, const float *weight, const float *table,
                   float *out) {
#pragma omp target teams distribute
  for (int t = 0; t < tokens; t++) {
    const float *row = table + (long)token[t] * width;
    float scale = weight[t];
#pragma omp parallel for
    for (int i = 0; i < width; i++)
      out[(long)t * width + i] = scale * row[i];
  }
}

KERNEL(.small = 1024, .large = 1 << 22) {
  int tokens = (int)size, width = (int)at_run_time(16), *token = INPUT(int, tokens);
  for (int t = 0; t < tokens; t++)
    token[t] = (int)random_below(tokens);
  float *weight = INPUT(float, tokens), *table = INPUT(float, size *width);
  float *out = OUTPUT(float, size *width);
  while (measuring(2 * size * (width + 1) * sizeof(float)))
    if (twin())
      twin_launch("embedding", (Extent){.x = (unsigned)blocks_for(tokens, 16)},
                  (Extent){(unsigned)width, 16, 1}, 0,
                  (void *[]){&tokens, on_device(token), on_device(weight), on_device(table),
                             on_device(out)});
    else
      gather(tokens, width, token, weight, table, out);
  for (long i = 0; i < size * width; i++)
    out[i] = weight[i / width] * table[(long)token[i / width] * width + i % width];
}
