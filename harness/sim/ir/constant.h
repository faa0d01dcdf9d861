/* The values of IR constants. undef and poison are zero. */
#pragma once

#include "harness/sim/ir/module.h"

/* Appends a Word for each of a constant's parts. */
void append_constant(Kernel *kernel, LLVMValueRef constant, GArray *words);

/* Writes a variable's initializer over zeroed bytes. */
void store_constant(Module *module, LLVMValueRef constant, uint8_t *bytes);

/* One index of a getelementptr adds `offset`, and `scale` times the index unless that is NULL. */
typedef struct {
  uint64_t offset, scale;
  LLVMValueRef index;
} Step;

/* The step of operand 1 and up, in order. *type starts as the source element type. */
Step next_step(const Module *module, LLVMValueRef gep, unsigned operand, LLVMTypeRef *type);
