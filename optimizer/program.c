/* Finds kernels, and reads and writes their environments. */
#include "optimizer/program.h"

#include "optimizer/analyses/calls.h"

bool is_enabled(const Program *program, TransformId transform) {
  return !(program->options.disabled >> transform & 1);
}

void forget_analyses(Program *program) { g_clear_pointer(&program->graph, call_graph_free); }

static Value configuration_of(Value environment) {
  return LLVMGetAggregateElement(LLVMGetInitializer(environment), 0);
}

static bool is_environment(Value global) {
  if (!LLVMIsAGlobalVariable(global) || !is_defined(global) || !configuration_of(global))
    return false;
  for (unsigned i = 0; i < SETTING_COUNT; i++)
    if (!LLVMIsAConstantInt(LLVMGetAggregateElement(configuration_of(global), i)))
      return false;
  return true;
}

static bool only_tells_workers(Value init) {
  Value test = only_user(init);
  return LLVMIsAICmpInst(test) && is_constant(LLVMGetOperand(test, 1), -1);
}

static Kernel *as_kernel(const Program *program, Value function) {
  Value init = only_call_in(function, OP_INIT);
  if (!init || !only_tells_workers(init))
    return NULL;
  Value environment = strip_pointer_casts(argument_at(init, 0));
  if (!is_environment(environment))
    return NULL;
  Kernel kernel = {function, environment, .warp_size = program->target->warp_size(function)};
  kernel.original_mode = mode_of(&kernel);
  kernel.original_max_threads = setting_of(&kernel, SETTING_MAX_THREADS);
  if (kernel.original_mode < MODE_GENERIC || kernel.original_mode > MODE_CONVERTED)
    return NULL;
  return g_memdup2(&kernel, sizeof kernel);
}

List *find_kernels(const Program *program) {
  List *kernels = g_ptr_array_new_with_free_func(g_free);
  EACH_FUNCTION (function, program->module) {
    Kernel *kernel =
        LLVMGetLinkage(function) == LLVMInternalLinkage ? NULL : as_kernel(program, function);
    if (kernel)
      list_add(kernels, kernel);
  }
  return kernels;
}

Value init_call_of(const Kernel *kernel) { return only_call_in(kernel->function, OP_INIT); }

static void copy_linkage(Value from, Value to) {
  LLVMSetLinkage(to, LLVMGetLinkage(from));
  LLVMSetVisibility(to, LLVMGetVisibility(from));
}

/* libomptarget finds a kernel, and its environment, by name. */
Kernel copy_kernel(const Program *program, const Kernel *kernel, const char *suffix,
                   unsigned words) {
  g_autofree char *name = g_strconcat(name_of(kernel->function), suffix, NULL);
  g_autofree char *environment_name = g_strconcat(name, "_kernel_environment", NULL);
  Kernel copy = *kernel;
  copy.function = clone_function(program->builder, kernel->function, name, words);
  copy.environment = LLVMAddGlobalInAddressSpace(
      program->module, LLVMGlobalGetValueType(kernel->environment), environment_name,
      LLVMGetPointerAddressSpace(LLVMTypeOf(kernel->environment)));
  LLVMSetInitializer(copy.environment, LLVMGetInitializer(kernel->environment));
  LLVMSetGlobalConstant(copy.environment, true);
  copy_linkage(kernel->function, copy.function);
  copy_linkage(kernel->environment, copy.environment);
  return copy;
}

int64_t setting_of(const Kernel *kernel, Setting setting) {
  return LLVMConstIntGetSExtValue(
      LLVMGetAggregateElement(configuration_of(kernel->environment), setting));
}

static Value with_field(Value structure, unsigned index, Value field) {
  unsigned count = LLVMCountStructElementTypes(LLVMTypeOf(structure));
  g_autofree Value *fields = g_new(Value, count);
  for (unsigned i = 0; i < count; i++)
    fields[i] = i == index ? field : LLVMGetAggregateElement(structure, i);
  return LLVMConstNamedStruct(LLVMTypeOf(structure), fields, count);
}

void set_setting(Kernel *kernel, Setting setting, int64_t value) {
  Value configuration = configuration_of(kernel->environment);
  Type type = LLVMTypeOf(LLVMGetAggregateElement(configuration, setting));
  configuration = with_field(configuration, setting, LLVMConstInt(type, (uint64_t)value, true));
  LLVMSetInitializer(kernel->environment,
                     with_field(LLVMGetInitializer(kernel->environment), 0, configuration));
}
