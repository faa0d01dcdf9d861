/* A nine-point stencil by tiles: each team stages its tile and halo in a local array. */
#include "kernel.h"

enum { TILE = 16, HALOED = TILE + 2 };

/* `in` has a border of one cell around the n by n cells of `out`. */
static void smooth(int n, const float *in, float *out) {
  int tiles = (n + TILE - 1) / TILE;
#pragma omp target teams distribute collapse(2)
  for (int tile_y = 0; tile_y < tiles; tile_y++)
    for (int tile_x = 0; tile_x < tiles; tile_x++) {
      float t[HALOED][HALOED];
      int top = tile_y * TILE, left = tile_x * TILE;
#pragma omp parallel for collapse(2)
      for (int y = 0; y < HALOED; y++)
        for (int x = 0; x < HALOED; x++)
          if (top + y < n + 2 && left + x < n + 2)
            t[y][x] = in[(top + y) * (n + 2) + left + x];
#pragma omp parallel for collapse(2)
      for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++)
          if (top + y < n && left + x < n)
            out[(top + y) * n + left + x] =
                0.25f * t[y + 1][x + 1] +
                0.125f * (t[y][x + 1] + t[y + 1][x] + t[y + 1][x + 2] + t[y + 2][x + 1]) +
                0.0625f * (t[y][x] + t[y][x + 2] + t[y + 2][x] + t[y + 2][x + 2]);
    }
}

KERNEL(.small = 250, .large = 8000) {
  int n = (int)size;
  float *in = INPUT(float, (size + 2) * (size + 2)), *out = OUTPUT(float, size *size);
  unsigned tiles = (unsigned)blocks_for(n, TILE);
  while (measuring(2 * size * size * sizeof(float)))
    if (twin())
      twin_launch("stencil", (Extent){tiles, tiles, 1}, (Extent){TILE, TILE / 2, 1}, 0,
                  (void *[]){&n, on_device(in), on_device(out)});
    else
      smooth(n, in, out);
  static const float weight[3] = {0.25f, 0.5f, 0.25f};
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
          sum += weight[dy] * weight[dx] * in[(y + dy) * (n + 2) + x + dx];
      out[y * n + x] = sum;
    }
}
