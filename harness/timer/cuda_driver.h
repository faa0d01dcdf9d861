/* The CUDA driver's functions that the harness calls, looked up at run time, since a build machine
   has no driver to link against. This and the rest of the folder use the C library alone: they end
   up inside the programs that are measured. */
#pragma once

#include <cuda.h>

/* Each with the version suffix of its symbol. They are spelled out so that a newer cuda.h cannot
   ask an older driver for a symbol that it lacks. */
#define CUDA_DRIVER_FUNCTIONS(X)                                                                   \
  X(cuInit, "")                                                                                    \
  X(cuGetErrorString, "")                                                                          \
  X(cuDriverGetVersion, "")                                                                        \
  X(cuDeviceGet, "")                                                                               \
  X(cuDeviceGetName, "")                                                                           \
  X(cuDeviceGetAttribute, "")                                                                      \
  X(cuDeviceGetPCIBusId, "")                                                                       \
  X(cuDevicePrimaryCtxRetain, "")                                                                  \
  X(cuDevicePrimaryCtxRelease, "_v2")                                                              \
  X(cuCtxGetDevice, "")                                                                            \
  X(cuCtxSetCurrent, "")                                                                           \
  X(cuCtxSynchronize, "")                                                                          \
  X(cuMemGetInfo, "_v2")                                                                           \
  X(cuMemAlloc, "_v2")                                                                             \
  X(cuMemFree, "_v2")                                                                              \
  X(cuMemcpyDtoDAsync, "_v2")                                                                      \
  X(cuMemsetD8Async, "")                                                                           \
  X(cuModuleLoadData, "")                                                                          \
  X(cuModuleGetFunction, "")                                                                       \
  X(cuLaunchKernel, "")                                                                            \
  X(cuEventCreate, "")                                                                             \
  X(cuEventRecord, "")                                                                             \
  X(cuEventSynchronize, "")                                                                        \
  X(cuEventElapsedTime, "")                                                                        \
  X(cuEventDestroy, "_v2")

typedef struct {
  void *library;
  const char *missing; /* a function that the library lacks, or NULL */
#define CUDA_DRIVER_MEMBER(name, suffix) __typeof__(name) *(name);
  CUDA_DRIVER_FUNCTIONS(CUDA_DRIVER_MEMBER)
#undef CUDA_DRIVER_MEMBER
} CudaDriver;

/* `library` is NULL in the result if it cannot be opened, and dlerror() says why. */
CudaDriver cuda_driver_open(const char *library);

const char *cuda_driver_message(const CudaDriver *driver, CUresult result);

/* Calls a function of the driver, and ends the program with a message if it fails. */
#define CUDA_MUST(driver, function, ...)                                                           \
  cuda_driver_must(driver, #function, (driver)->function(__VA_ARGS__))
void cuda_driver_must(const CudaDriver *driver, const char *function, CUresult result);
