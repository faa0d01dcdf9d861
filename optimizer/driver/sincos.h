/* A sine and a cosine of one angle become one call of libdevice's sincos, which gives the same bits
   and reduces the angle once. LLVM does that for hosts, but for NVIDIA it never sees the calls.
   AMD's two functions already share their work once they are inlined. */
#pragma once

#include <llvm-c/Types.h>

/* Before the optimizer, which tidies the code around the calls: keeps it from inlining them. */
void hold_sines(LLVMModuleRef module);
/* After it. `cuda` is the folder that holds nvvm/. */
void join_sines(LLVMModuleRef module, const char *cuda);
