/* Transposes a batch of small matrices, with the work dealt out by hand from thread and team
   numbers, as in code ported from CUDA. */
#include "kernel.h"

#include <omp.h>

enum { SIDE = 24, CELLS = SIDE * SIDE };

static void stage(const float *from, float tile[SIDE][SIDE + 1]) {
  for (int i = omp_get_thread_num(); i < CELLS; i += omp_get_num_threads())
    tile[i / SIDE][i % SIDE] = from[i];
}

static void store_transposed(float tile[SIDE][SIDE + 1], float *to) {
  for (int i = omp_get_thread_num(); i < CELLS; i += omp_get_num_threads())
    to[i] = tile[i % SIDE][i / SIDE];
}

static void transpose(int matrices, const float *in, float *out) {
#pragma omp target teams num_teams(matrices) thread_limit(96)
  {
    float tile[SIDE][SIDE + 1];
#pragma omp parallel
    for (long m = omp_get_team_num(); m < matrices; m += omp_get_num_teams()) {
      stage(in + m * CELLS, tile);
#pragma omp barrier
      store_transposed(tile, out + m * CELLS);
#pragma omp barrier
    }
  }
}

KERNEL(.small = 256, .large = 1 << 17) {
  float *in = INPUT(float, size *CELLS), *out = OUTPUT(float, size *CELLS);
  while (measuring(2 * size * CELLS * sizeof(float)))
    if (twin())
      LAUNCH("transpose", size, 96, on_device(in), on_device(out));
    else
      transpose((int)size, in, out);
  for (long m = 0; m < size; m++)
    for (int row = 0; row < SIDE; row++)
      for (int column = 0; column < SIDE; column++)
        out[m * CELLS + column * SIDE + row] = in[m * CELLS + row * SIDE + column];
}
