/* The twin of axpy.c. */
extern "C" __global__ void axpy(long n, const float *x, float *y) {
  long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] += 2 * x[i];
}
