/* Products of 3 by 3 complex matrices on a lattice, as in SU3_Bench: a team a site. */
#include "kernel.h"

typedef struct {
  float re, im;
} Complex;

typedef struct {
  Complex e[3][3];
} Matrix;

enum { LINKS = 4, FLOATS = sizeof(Matrix[LINKS]) / sizeof(float) };

static Complex product_entry(const Matrix *a, const Matrix *b, int row, int column) {
  Complex sum = {0, 0};
  for (int m = 0; m < 3; m++) {
    Complex x = a->e[row][m], y = b->e[m][column];
    sum.re += x.re * y.re - x.im * y.im;
    sum.im += x.re * y.im + x.im * y.re;
  }
  return sum;
}

static void multiply(int sites, const Matrix *a, const Matrix *b, Matrix *c) {
#pragma omp target teams distribute
  for (int site = 0; site < sites; site++) {
#pragma omp parallel for collapse(3)
    for (int link = 0; link < LINKS; link++)
      for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
          c[site * LINKS + link].e[row][column] =
              product_entry(&a[site * LINKS + link], &b[link], row, column);
  }
}

KERNEL(.small = 512, .large = 1 << 20) {
  int sites = (int)size;
  Matrix *a = (Matrix *)INPUT(float, FLOATS *size), *b = (Matrix *)INPUT(float, FLOATS);
  Matrix *c = (Matrix *)OUTPUT(float, FLOATS *size);
  while (measuring(2 * size * sizeof(Matrix[LINKS])))
    if (twin())
      LAUNCH("su3", blocks_for(size * LINKS * 9, 256), 256, &sites, on_device(a), on_device(b),
             on_device(c));
    else
      multiply(sites, a, b, c);
  for (int i = 0; i < sites * LINKS; i++)
    for (int entry = 0; entry < 9; entry++)
      c[i].e[entry / 3][entry % 3] = product_entry(&a[i], &b[i % LINKS], entry / 3, entry % 3);
}
