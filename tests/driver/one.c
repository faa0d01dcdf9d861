/* One kernel, which says where it ran. */
#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, squares[40] = {0};
#pragma omp target map(tofrom : on_host, squares)
  {
    on_host = omp_is_initial_device();
#pragma omp parallel for
    for (int i = 0; i < 40; i++)
      squares[i] = i * i;
  }
  printf("%s %d\n", on_host ? "host" : "device", squares[39]);
  return 0;
}
