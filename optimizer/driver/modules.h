/* The little that the driver needs around LLVM-C. An error from LLVM ends the command. */
#pragma once

#include "optimizer/driver/offload.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

typedef struct LLVMOpaqueContext LLVMContext;
typedef struct LLVMOpaqueTargetMachine LLVMTargetMachine;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LLVMContext, LLVMContextDispose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LLVMTargetMachine, LLVMDisposeTargetMachine)

/* A context owns its modules. */
LLVMContextRef context_new(void);

bool is_bitcode(GBytes *bytes);

/* Reads a module whole, or opens it and leaves function bodies to be read when they are linked.
   `name` is for messages. An opened module refers to the bytes. */
LLVMModuleRef module_read(LLVMContextRef context, GBytes *bitcode, const char *name);
LLVMModuleRef module_open(LLVMContextRef context, GBytes *bitcode, const char *name);

/* Moves `source` into `module`. */
void module_link(LLVMModuleRef module, LLVMModuleRef source, const char *source_name);

/* The same for a library, of whose functions only those come along that something refers to. */
void module_link_needed(LLVMModuleRef module, LLVMModuleRef library, const char *library_name);

GBytes *module_write(LLVMModuleRef module);

/* The functions, variables and aliases of a module. Free the array. */
GPtrArray *module_symbols(LLVMModuleRef module);
const char *symbol_name(LLVMValueRef symbol);
bool symbol_is_local(LLVMValueRef symbol);
bool is_kernel(LLVMValueRef function);
bool is_internalizable(LLVMValueRef symbol);

LLVMTargetMachineRef machine_new(Target target);

/* OpenMPOpt never runs, whatever the pipeline. */
void module_run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine);

GBytes *module_emit(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type);
