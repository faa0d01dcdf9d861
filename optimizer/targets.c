#include "optimizer/targets.h"

static unsigned nvptx_warp_size(Value kernel) {
  (void)kernel;
  return 32;
}

static unsigned amdgpu_warp_size(Value kernel) {
  g_autofree char *features = string_attribute(kernel, "target-features");
  return features && strstr(features, "+wavefrontsize32") ? 32 : 64;
}

/* The limit is an entry {kernel, "maxntidx", threads} of the module's annotations. */
static void nvptx_set_max_threads(LLVMModuleRef module, Map *limits) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "nvvm.annotations");
  g_autofree Value *entries = g_new(Value, count + 1);
  LLVMGetNamedMetadataOperands(module, "nvvm.annotations", entries);
  for (unsigned i = 0; i < count; i++) {
    unsigned threads = LLVMGetNumOperands(entries[i]) == 3
                           ? GPOINTER_TO_UINT(map_get(limits, LLVMGetOperand(entries[i], 0)))
                           : 0;
    if (!threads)
      continue;
    unsigned length;
    const char *key = LLVMGetMDString(LLVMGetOperand(entries[i], 1), &length);
    if (length == strlen("maxntidx") && !strncmp(key, "maxntidx", length)) {
      Value limit = LLVMConstInt(LLVMTypeOf(LLVMGetOperand(entries[i], 2)), threads, false);
      LLVMReplaceMDNodeOperandWith(entries[i], 2, LLVMValueAsMetadata(limit));
    }
  }
}

static void amdgpu_set_max_threads(LLVMModuleRef module, Map *limits) {
  EACH_FUNCTION (kernel, module) {
    if (!map_get(limits, kernel))
      continue;
    g_autofree char *range = g_strdup_printf("1,%u", GPOINTER_TO_UINT(map_get(limits, kernel)));
    set_string_attribute(kernel, "amdgpu-flat-work-group-size", range);
  }
}

static const Target targets[] = {
    {"nvptx", "llvm.nvvm.", "nvptx", 128, 48 * 1024, nvptx_warp_size, nvptx_set_max_threads},
    {"amdgcn", "llvm.amdgcn.", "amdgcn", 256, 64 * 1024, amdgpu_warp_size, amdgpu_set_max_threads},
};

const Target *target_for(const char *triple) {
  for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
    if (g_str_has_prefix(triple, targets[i].triple_prefix))
      return &targets[i];
  return NULL;
}
