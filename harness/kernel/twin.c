/* Launches a kernel's CUDA twin. It goes through the same libcuda.so as libomptarget, and into the
   device's primary context, which libomptarget uses too: the arrays are valid there. */
#include "harness/kernel/kernel_main.h"
#include "harness/timer/cuda_driver.h"

#include <dlfcn.h>
#include <err.h>
#include <omp.h>
#include <string.h>

/* Linked in by --lockstep-twin. */
extern const char lockstep_twin_image[] __attribute__((weak));

enum { MOST_FUNCTIONS = 64 };

static CudaDriver driver;
static CUmodule module;
static struct {
  const char *name;
  CUfunction handle;
} functions[MOST_FUNCTIONS];

bool twin(void) { return lockstep_twin_image != NULL; }

static void load(void) {
  if (!twin())
    errx(KERNEL_FAILED, "LAUNCH belongs under `if (twin())`");
  driver = cuda_driver_open("libcuda.so");
  if (!driver.library)
    errx(KERNEL_FAILED, "%s", dlerror());
  CUdevice device;
  CUcontext context;
  CUDA_MUST(&driver, cuInit, 0);
  CUDA_MUST(&driver, cuDeviceGet, &device, omp_get_default_device());
  CUDA_MUST(&driver, cuDevicePrimaryCtxRetain, &context, device);
  CUDA_MUST(&driver, cuCtxSetCurrent, context);
  CUDA_MUST(&driver, cuModuleLoadData, &module, lockstep_twin_image);
}

static CUfunction function_named(const char *name) {
  if (!module)
    load();
  for (int i = 0; i < MOST_FUNCTIONS; i++) {
    if (!functions[i].name) {
      CUresult result = driver.cuModuleGetFunction(&functions[i].handle, module, name);
      if (result != CUDA_SUCCESS)
        errx(KERNEL_FAILED, "the twin's kernel %s: %s", name, cuda_driver_message(&driver, result));
      functions[i].name = strdup(name);
    }
    if (!strcmp(functions[i].name, name))
      return functions[i].handle;
  }
  errx(KERNEL_FAILED, "a twin can have at most %d kernels", MOST_FUNCTIONS);
}

static unsigned or_one(unsigned extent) { return extent ? extent : 1; }

void twin_launch(const char *name, Extent blocks, Extent threads, size_t shared_bytes,
                 void **arguments) {
  CUfunction function = function_named(name);
  CUDA_MUST(&driver, cuLaunchKernel, function, or_one(blocks.x), or_one(blocks.y), or_one(blocks.z),
            or_one(threads.x), or_one(threads.y), or_one(threads.z), (unsigned)shared_bytes, NULL,
            arguments, NULL);
}

void twin_wait(void) {
  if (module)
    CUDA_MUST(&driver, cuCtxSynchronize);
}

bool twin_launched(void) { return module != NULL; }
