#include "harness/sim/ir/module.h"

#include "harness/sim/ir/constant.h"
#include "harness/sim/ir/layout.h"
#include "harness/sim/ir/runtime.h"
#include "harness/sim/machine/report.h"

#include <llvm-c/BitReader.h>

enum { FUNCTION_ALIGNMENT = 16, DYNAMIC_SHARED_ALIGNMENT = 16, PACKED_ALIGNMENT = 1024 };

/* In a packed module, a kernel has up to three shared variables. Tables that all kernels share
   hold their addresses, so each has the same place in every kernel. */
#define PACKED_PREFIX "llvm.amdgcn."
typedef enum { PACKED_FOR_MODULE, PACKED_FOR_KERNEL, PACKED_DYNAMIC } Packed;

/* The functions of all modules whose addresses have been taken. */
static GPtrArray *addressed_functions;

static void free_code(void *pointer) {
  Code *code = pointer;
  g_free(code->ops);
  g_free(code->constants);
  g_free(code);
}

static void free_kernel(void *pointer) {
  Kernel *kernel = pointer;
  g_hash_table_unref(kernel->codes);
  g_array_unref(kernel->shared);
  g_ptr_array_unref(kernel->sites);
  g_free(kernel);
}

/* An annotation is a function, followed by pairs of a key and a value. */
static void read_annotation(Module *module, LLVMValueRef node) {
  unsigned count = LLVMGetMDNodeNumOperands(node);
  g_autofree LLVMValueRef *items = g_new(LLVMValueRef, count);
  LLVMGetMDNodeOperands(node, items);
  for (unsigned i = 1, length; i + 1 < count; i += 2) {
    const char *key = LLVMGetMDString(items[i], &length);
    if (!key || length != strlen("maxntidx") || memcmp(key, "maxntid", length - 1) != 0)
      continue;
    size_t limit = GPOINTER_TO_SIZE(g_hash_table_lookup(module->thread_limits, items[0])) ?: 1;
    g_hash_table_insert(module->thread_limits, items[0],
                        GSIZE_TO_POINTER(limit * LLVMConstIntGetZExtValue(items[i + 1])));
  }
}

static void read_annotations(Module *module) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module->ir, "nvvm.annotations");
  g_autofree LLVMValueRef *nodes = g_new(LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module->ir, "nvvm.annotations", nodes);
  for (unsigned i = 0; i < count; i++)
    read_annotation(module, nodes[i]);
}

/* Without a handler, LLVM exits on unreadable bitcode. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused) {
  (void)diagnostic, (void)unused;
}

static bool is_shared(LLVMValueRef global) {
  return LLVMIsAGlobalVariable(global) && space_of_type(LLVMTypeOf(global)) == SPACE_SHARED;
}

static bool is_packed(LLVMValueRef global) {
  return is_shared(global) && g_str_has_prefix(name_of(global), PACKED_PREFIX);
}

Module *module_new(const void *bitcode, size_t size) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bitcode, size, "", false);
  LLVMModuleRef ir;
  if (LLVMGetBitcodeModuleInContext2(context, buffer, &ir)) {
    LLVMContextDispose(context);
    return NULL;
  }
  Module *module = g_new(Module, 1);
  *module = (Module){
      .context = context,
      .ir = ir,
      .layout = LLVMGetModuleDataLayout(ir),
      .amd = g_str_has_prefix(LLVMGetTarget(ir), "amdgcn"),
      .addresses = g_hash_table_new(NULL, NULL),
      .parts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
      .thread_limits = g_hash_table_new(NULL, NULL),
      .kernels = g_hash_table_new_full(NULL, NULL, NULL, free_kernel),
      .owned = g_ptr_array_new_with_free_func(g_free),
  };
  module->asks_for_active_lanes = module->amd || LLVMGetNamedFunction(ir, "llvm.nvvm.activemask");
  for (LLVMValueRef global = LLVMGetFirstGlobal(ir); global; global = LLVMGetNextGlobal(global))
    module->packed |= is_packed(global);
  read_annotations(module);
  return module;
}

static void release_address(void *global, void *value, void *unused) {
  (void)global, (void)unused;
  Address address = (Address)value;
  if (space_of(address) == SPACE_GLOBAL)
    segment_free(global_segment(address));
  else
    addressed_functions->pdata[(uint32_t)address / FUNCTION_ALIGNMENT] = NULL;
}

void module_free(Module *module) {
  g_hash_table_foreach(module->addresses, release_address, NULL);
  g_hash_table_unref(module->addresses);
  g_hash_table_unref(module->parts);
  g_hash_table_unref(module->thread_limits);
  g_hash_table_unref(module->kernels);
  g_ptr_array_unref(module->owned);
  LLVMContextDispose(module->context);
  g_free(module);
}

static int by_priority(const void *a, const void *b) {
  uint64_t first = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(*(LLVMValueRef *)a, 0));
  uint64_t second = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(*(LLVMValueRef *)b, 0));
  return (first > second) - (first < second);
}

void module_run_list(Module *module, const char *list) {
  LLVMValueRef variable = LLVMGetNamedGlobal(module->ir, list);
  g_autoptr(GPtrArray) entries = g_ptr_array_new();
  for (unsigned i = 0; variable && i < LLVMGetArrayLength2(LLVMGlobalGetValueType(variable)); i++)
    g_ptr_array_add(entries, LLVMGetAggregateElement(LLVMGetInitializer(variable), i));
  g_ptr_array_sort(entries, by_priority);
  for (unsigned i = 0; i < entries->len; i++) {
    unsigned index = g_str_has_suffix(list, "dtors") ? entries->len - 1 - i : i;
    LLVMValueRef function = LLVMGetAggregateElement(entries->pdata[index], 1);
    run_kernel(module_kernel(module, function), (Shape){{1, 1, 1}, {1, 1, 1}, 0}, NULL);
  }
}

static Address shared_start(unsigned index, unsigned alignment) {
  return space_start(SPACE_SHARED) | (Address)index << SHARED_SHIFT | alignment;
}

static void add_shared(Kernel *kernel, LLVMValueRef variable, unsigned alignment) {
  SharedVariable added = {variable, "", .address = shared_start(kernel->shared->len, alignment)};
  if (variable) {
    added.name = name_of(variable);
    added.size =
        (uint32_t)LLVMABISizeOfType(kernel->module->layout, LLVMGlobalGetValueType(variable));
    added.dynamic = LLVMIsDeclaration(variable);
  }
  g_array_append_val(kernel->shared, added);
}

static void add_packed(Kernel *kernel) {
  g_autofree char *own = g_strdup_printf(PACKED_PREFIX "kernel.%s.lds", kernel->name);
  g_autofree char *dynamic = g_strdup_printf(PACKED_PREFIX "%s.dynlds", kernel->name);
  const char *names[] = {[PACKED_FOR_MODULE] = (PACKED_PREFIX "module.lds"), own, dynamic};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    add_shared(kernel, LLVMGetNamedGlobal(kernel->module->ir, names[i]), PACKED_ALIGNMENT);
}

static Address packed_address(LLVMValueRef variable) {
  bool own = g_str_has_prefix(name_of(variable), PACKED_PREFIX "kernel.");
  return shared_start(LLVMIsDeclaration(variable) ? PACKED_DYNAMIC
                      : own                       ? PACKED_FOR_KERNEL
                                                  : PACKED_FOR_MODULE,
                      PACKED_ALIGNMENT);
}

unsigned packed_kernel_number(const Kernel *kernel) {
  static const char key[] = PACKED_PREFIX "lds.kernel.id";
  LLVMContextRef context = kernel->module->context;
  LLVMValueRef number = NULL;
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel->function, &count);
  for (unsigned i = 0; i < count; i++)
    if (LLVMValueMetadataEntriesGetKind(entries, i) ==
        LLVMGetMDKindIDInContext(context, key, sizeof key - 1))
      LLVMGetMDNodeOperands(
          LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i)), &number);
  LLVMDisposeValueMetadataEntries(entries);
  return number ? (unsigned)LLVMConstIntGetZExtValue(number) : 0;
}

Kernel *module_kernel(Module *module, LLVMValueRef function) {
  Kernel *kernel = g_hash_table_lookup(module->kernels, function);
  if (kernel)
    return kernel;
  kernel = g_new(Kernel, 1);
  *kernel = (Kernel){.module = module,
                     .function = function,
                     .name = name_of(function),
                     .generic = is_generic_kernel(function),
                     .codes = g_hash_table_new_full(NULL, NULL, NULL, free_code),
                     .shared = g_array_new(false, false, sizeof(SharedVariable)),
                     .sites = g_ptr_array_new()};
  if (module->packed)
    add_packed(kernel);
  g_hash_table_insert(module->kernels, function, kernel);
  return kernel;
}

unsigned kernel_thread_limit(const Kernel *kernel) {
  static const char key[] = "amdgpu-flat-work-group-size"; /* "LEAST,MOST" */
  LLVMAttributeRef range = LLVMGetStringAttributeAtIndex(
      kernel->function, LLVMAttributeFunctionIndex, key, sizeof key - 1);
  unsigned length;
  const char *comma = range ? strchr(LLVMGetStringAttributeValue(range, &length), ',') : NULL;
  size_t limit =
      comma
          ? strtoul(comma + 1, NULL, 10)
          : GPOINTER_TO_SIZE(g_hash_table_lookup(kernel->module->thread_limits, kernel->function));
  return limit && limit < MAX_BLOCK_THREADS ? (unsigned)limit : MAX_BLOCK_THREADS;
}

Code *kernel_code(Kernel *kernel, LLVMValueRef function) {
  Code *code = g_hash_table_lookup(kernel->codes, function);
  if (!code) {
    code = g_new(Code, 1);
    *code = (Code){.function = function, .number = g_hash_table_size(kernel->codes)};
    g_hash_table_insert(kernel->codes, function, code);
  }
  return code;
}

static Address shared_address(Kernel *kernel, LLVMValueRef variable) {
  bool dynamic = LLVMIsDeclaration(variable);
  for (unsigned i = 0; i < kernel->shared->len; i++) {
    const SharedVariable *known = &g_array_index(kernel->shared, SharedVariable, i);
    if (known->variable == variable || (dynamic && known->dynamic))
      return known->address;
  }
  if (kernel->shared->len == MAX_SHARED_VARIABLES)
    fault(STATUS_UNSUPPORTED, "cannot simulate more than %d shared variables in a kernel",
          MAX_SHARED_VARIABLES);
  /* It gets the alignment that it asks for and no more, which is all that hardware promises. */
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  unsigned alignment =
      LLVMGetAlignment(variable) ?: LLVMABIAlignmentOfType(kernel->module->layout, type);
  if (dynamic || !settings.check)
    alignment = MAX(alignment, DYNAMIC_SHARED_ALIGNMENT);
  add_shared(kernel, variable, alignment);
  return shared_start(kernel->shared->len - 1, alignment);
}

static Address new_variable(Module *module, LLVMValueRef variable) {
  uint64_t size = LLVMABISizeOfType(module->layout, LLVMGlobalGetValueType(variable));
  Segment *segment = segment_new(size, ORIGIN_VARIABLE);
  if (!segment)
    fault(STATUS_UNSUPPORTED, "no memory for the %lu bytes of '%s'", size, name_of(variable));
  segment->name = name_of(variable);
  segment->constant = LLVMIsGlobalConstant(variable);
  /* Its initializer may refer to it. */
  g_hash_table_insert(module->addresses, variable, (void *)segment->address);
  if (!LLVMIsDeclaration(variable))
    store_constant(module, LLVMGetInitializer(variable), segment->bytes);
  prepare_runtime_variable(segment);
  return segment->address;
}

static Address new_function(Module *module, LLVMValueRef function) {
  if (!addressed_functions)
    addressed_functions = g_ptr_array_new();
  Address address = space_start(SPACE_CODE) | addressed_functions->len * FUNCTION_ALIGNMENT;
  g_ptr_array_add(addressed_functions, function);
  g_hash_table_insert(module->addresses, function, (void *)address);
  return address;
}

Address address_of(Module *module, Kernel *kernel, LLVMValueRef global) {
  if (is_packed(global))
    return packed_address(global);
  if (is_shared(global))
    return kernel ? shared_address(kernel, global) : 0;
  Address address = (Address)g_hash_table_lookup(module->addresses, global);
  if (address)
    return address;
  return LLVMIsAFunction(global) ? new_function(module, global) : new_variable(module, global);
}

LLVMValueRef function_at(const Module *module, Address address) {
  uint64_t index = (address - space_start(SPACE_CODE)) / FUNCTION_ALIGNMENT;
  if (!addressed_functions || index >= addressed_functions->len || address % FUNCTION_ALIGNMENT)
    return NULL;
  LLVMValueRef function = addressed_functions->pdata[index];
  return function && LLVMGetGlobalParent(function) == module->ir ? function : NULL;
}
