/* The program that `make bench-sim` simulates: its argument names a kernel. */
#include <omp.h>
#include <string.h>

enum { THREADS = 128, POINTS = 1 << 14, CELLS = 1 << 20, SIDE = 256 };

static float cells[CELLS], other[CELLS];

static int empty(void) {
  int ran = 0;
#pragma omp target map(ran)
  ran = 1;
  return ran;
}

/* A logistic map that stays in registers. */
static int compute(void) {
#pragma omp target teams distribute parallel for map(from : cells[0 : POINTS])
  for (int i = 0; i < POINTS; i++) {
    float x = (float)(i + 1) / (POINTS + 2);
    for (int step = 0; step < 8000; step++)
      x = x < 0.5F ? 3.9F * x * (1 - x) : 3.7F * x * (1 - x);
    cells[i] = x;
  }
  return cells[1] > 0 && cells[1] < 1;
}

static int barriers(void) {
  enum { ROUNDS = 200000 };
#pragma omp target parallel num_threads(THREADS) thread_limit(THREADS) map(cells[0 : THREADS])
  {
    volatile float *mine = &cells[omp_get_thread_num()];
    for (int round = 1; round <= ROUNDS; round++) {
      *mine = (float)round; /* or LLVM would remove the barrier */
#pragma omp barrier
    }
  }
  return cells[1] == ROUNDS;
}

/* Many short threads, each of which reads what its neighbours read too. */
static int stencil(void) {
#pragma omp target data map(cells) map(to : other)
  for (int sweep = 0; sweep < 8; sweep++) {
#pragma omp target teams distribute parallel for
    for (int i = 1; i < CELLS - 1; i++)
      cells[i] += other[i - 1] + other[i] + other[i + 1] + 1;
  }
  return cells[1] == 8;
}

/* Every element is read by many threads of many blocks. */
static int product(void) {
#pragma omp target teams distribute parallel for collapse(2) map(cells) map(to : other)
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++) {
      float sum = 1;
      for (int k = 0; k < SIDE; k++)
        sum += other[row * SIDE + k] * other[(SIDE + k) * SIDE + column];
      cells[row * SIDE + column] = sum;
    }
  return cells[1] == 1;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    int (*is_right)(void);
  } kernels[] = {{"empty", empty},
                 {"compute", compute},
                 {"barriers", barriers},
                 {"stencil", stencil},
                 {"product", product}};
  for (size_t i = 0; argc > 1 && i < sizeof kernels / sizeof *kernels; i++)
    if (!strcmp(argv[1], kernels[i].name))
      return !kernels[i].is_right();
  return 1;
}
