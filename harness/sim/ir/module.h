/* A loaded device module and its kernels. Variables and functions get their addresses, and
   functions their ops, only when something first needs them. */
#pragma once

#include "harness/sim/machine/machine.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

typedef struct {
  LLVMContextRef context;
  LLVMModuleRef ir;
  LLVMTargetDataRef layout;
  bool amd;
  bool asks_for_active_lanes;
  bool packed; /* a stock AMD link has gathered its shared variables into nameless structs */
  GHashTable *addresses;     /* of variables and functions */
  GHashTable *parts;         /* of types: see layout.h */
  GHashTable *thread_limits; /* of NVIDIA kernels that have one */
  GHashTable *kernels;       /* by function */
  GPtrArray *owned;          /* what ops point to */
} Module;

typedef struct {
  LLVMValueRef variable;
  const char *name;
  Address address;
  uint32_t size;
  bool dynamic; /* the launch gives its size */
} SharedVariable;

/* As on hardware, each kernel has its own layout of shared memory, and so its own ops for the
   functions that it calls. */
struct Kernel {
  Module *module;
  LLVMValueRef function;
  const char *name;
  bool generic; /* runs in OpenMP's generic mode */
  uint32_t launches, speculated_loads;
  GHashTable *codes; /* by function */
  GArray *shared;    /* of SharedVariable */
  GPtrArray *sites;  /* the instructions that have ops */
};

/* NULL if the bitcode cannot be read. */
Module *module_new(const void *bitcode, size_t size);
void module_free(Module *module);

/* Runs the functions in "llvm.global_ctors" or "llvm.global_dtors". */
void module_run_list(Module *module, const char *list);

Kernel *module_kernel(Module *module, LLVMValueRef function);

/* The most threads that a block of the kernel may have, by its own declaration. */
unsigned kernel_thread_limit(const Kernel *kernel);

/* A function's Code, perhaps not yet translated. */
Code *kernel_code(Kernel *kernel, LLVMValueRef function);

/* The address of a variable or function. Only a shared variable's needs a kernel. */
Address address_of(Module *module, Kernel *kernel, LLVMValueRef global);

/* The module's function at an address, or NULL. */
LLVMValueRef function_at(const Module *module, Address address);

/* The position of a kernel in the tables of a packed module. */
unsigned packed_kernel_number(const Kernel *kernel);

static inline const char *name_of(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}
