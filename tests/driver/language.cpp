// C++ on the device: templates, lambdas, std::complex, virtual calls and global constructors.
// RUN: for arch in sm_90 gfx90a; do
// RUN:   lockstep-c++ -std=c++17 -O2 -fopenmp --offload-arch=$arch "$SELF" -o prog
// RUN:   lockstep-sim ./prog | filecheck
// RUN: done
#include <complex>
#include <cstdio>
#include <omp.h>
#include <vector>

struct Table {
  int on_device, values[8];
  Table() : on_device(!omp_is_initial_device()) {
    for (int i = 0; i < 8; i++)
      values[i] = i * (on_device + 1);
  }
  ~Table() { on_device = 0; }
};

#pragma omp begin declare target
Table table;

struct Shape {
  virtual int sides() const { return 0; }
};
struct Square : Shape {
  int sides() const override { return 4; }
};
#pragma omp end declare target

template <typename T, typename F> T sum_over(int n, F term) {
  T sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += term(i);
  return sum;
}

int main() {
  int step = 3;
  std::printf("lambda %ld\n", sum_over<long>(100, [=](int i) { return i * step; }));
  // CHECK: lambda 14850

  std::vector<std::complex<double>> numbers(50, {3, 4});
  std::complex<double> *z = numbers.data();
#pragma omp target teams distribute parallel for map(z[0 : 50])
  for (int i = 0; i < 50; i++)
    z[i] = z[i] * z[i] / std::abs(z[i]);
  std::printf("complex %.2f %.2f\n", z[49].real(), z[49].imag());
  // CHECK: complex -1.40 4.80

  int last = 0, sides = 0;
#pragma omp target map(from : last, sides)
  {
    Shape shape;
    Square square;
    last = table.values[7];
    sides = (step ? &square : &shape)->sides();
  }
  std::printf("constructed %d, sides %d\n", last, sides);
  // CHECK: constructed 14, sides 4
}
