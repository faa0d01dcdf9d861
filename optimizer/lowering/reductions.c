/* Clang hands the runtime a list of pointers to the private variables, and helpers that shuffle and
   copy such lists. We keep only the function that combines two lists. The variables are gathered
   into one value for device/reductions.c, and the result is scattered back. */
#include "optimizer/analyses/pointers.h"
#include "optimizer/lowering/lowering.h"

/* libomptarget keeps allocations up to this size in a pool. */
enum { POOLED_BYTES = 8192 };

typedef struct {
  Value combiner; /* of two lists */
  Type type;      /* a structure of the variables */
  unsigned count, words;
} Layout;

static Value combiner_call_in(Value shuffle) {
  EACH_INSTRUCTION (call, shuffle) {
    if (callee_of(call) && op_of(call) == OP_NONE && !LLVMIsAIntrinsicInst(call) &&
        LLVMGetNumArgOperands(call) == 2 && argument_at(call, 0) == LLVMGetParam(shuffle, 0))
      return call;
  }
  return NULL;
}

/* The shuffle helper builds a second list from variables of the same types. */
static bool read_layout(const Program *program, Value shuffle, Layout *layout) {
  Value call =
      LLVMIsAFunction(shuffle) && LLVMCountParams(shuffle) ? combiner_call_in(shuffle) : NULL;
  Value list = call ? LLVMIsAAllocaInst(strip_pointer_casts(argument_at(call, 1))) : NULL;
  if (!list)
    return false;
  unsigned step = LLVMPointerSize(program->layout),
           count = (unsigned)size_of_variable(program, list) / step;
  g_autoptr(List) types = list_new();
  EACH_INSTRUCTION (store, shuffle) {
    int64_t offset = 0;
    Value element = LLVMIsAStoreInst(store)
                        ? LLVMIsAAllocaInst(strip_pointer_casts(LLVMGetOperand(store, 0)))
                        : NULL;
    if (element && strip_offsets(address_of(store), program->layout, &offset) == list &&
        offset == types->len * step)
      list_add(types, LLVMGetAllocatedType(element));
  }
  Type type = LLVMStructTypeInContext(LLVMGetModuleContext(program->module), (Type *)types->pdata,
                                      types->len, false);
  uint64_t size = LLVMABISizeOfType(program->layout, type);
  *layout = (Layout){callee_of(call), type, count, (unsigned)MAX((size + 3) / 4, 1)};
  return types->len == count;
}

static unsigned list_position(Value call) {
  return op_of(call) == OP_RUNTIME_REDUCE_TEAMS ? REDUCE_TEAMS_LIST : REDUCE_LIST;
}

/* Clang's helper passes a variable between warps 4 bytes at a time. For the last 2 or 1, it goes
   back to the variable's start. */
void repair_warp_copy(Program *program, Value call) {
  Layout layout;
  Value copy = argument_at(call, list_position(call) + 2);
  if (!read_layout(program, argument_at(call, list_position(call) + 1), &layout) ||
      !LLVMIsAFunction(copy))
    return;
  EACH_INSTRUCTION (access, copy) {
    Value variable = address_of(access) ? LLVMIsALoadInst(address_of(access)) : NULL;
    int64_t position = 0;
    if (!variable ||
        strip_offsets(address_of(variable), program->layout, &position) != LLVMGetParam(copy, 0))
      continue;
    Type type = LLVMStructGetTypeAtIndex(layout.type,
                                         (unsigned)position / LLVMPointerSize(program->layout));
    uint64_t piece = bytes_accessed(program, access),
             size = LLVMABISizeOfType(program->layout, type);
    Builder builder = before(program->builder, access);
    Value offset = int32(builder, (int64_t)(size - size % (2 * piece)));
    if (piece < 4 && !LLVMIsNull(offset))
      replace_operand(
          access, variable,
          LLVMBuildInBoundsGEP2(builder, int_type(builder, 8), variable, &offset, 1, ""));
  }
}

static Value list_element(Builder builder, Value list, unsigned index) {
  return LLVMBuildInBoundsGEP2(builder, pointer_type(builder), list,
                               (Value[]){int32(builder, index)}, 1, "");
}

static Value list_of_fields(Builder builder, const Layout *layout, Value value) {
  Value list = build_variable(builder, LLVMArrayType2(pointer_type(builder), layout->count), 1, "");
  for (unsigned i = 0; i < layout->count; i++)
    LLVMBuildStore(builder, LLVMBuildStructGEP2(builder, layout->type, value, i, ""),
                   list_element(builder, list, i));
  return list;
}

static Value add_combine(Builder builder, const Layout *layout) {
  Value combine = add_helper(layout->combiner, ".values", LLVMGlobalGetValueType(layout->combiner));
  at_end(builder, append_block(combine, ""));
  Value into = list_of_fields(builder, layout, LLVMGetParam(combine, 0));
  add_attribute(CALL(builder, layout->combiner, into,
                     list_of_fields(builder, layout, LLVMGetParam(combine, 1))),
                "alwaysinline");
  LLVMBuildRetVoid(builder);
  return combine;
}

static bool is_loaded(Value value) {
  return LLVMIsALoadInst(LLVMIsACastInst(value) ? LLVMGetOperand(value, 0) : value);
}

/* Whether it is one commutative operation for each variable. A floating-point maximum is not one:
   it tells zeros and NaNs apart by position. */
static bool is_symmetric(Value combiner) {
  EACH_INSTRUCTION (instruction, combiner) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMFAdd:
    case LLVMFMul:
    case LLVMICmp:
      if (!is_loaded(LLVMGetOperand(instruction, 0)) || !is_loaded(LLVMGetOperand(instruction, 1)))
        return false;
      break;
    case LLVMSelect: {
      Value test = LLVMIsAICmpInst(LLVMGetOperand(instruction, 0));
      if (!test || LLVMGetOperand(test, 0) != LLVMGetOperand(instruction, 1) ||
          LLVMGetOperand(test, 1) != LLVMGetOperand(instruction, 2))
        return false;
      break;
    }
    case LLVMLoad:
    case LLVMStore:
    case LLVMGetElementPtr:
    case LLVMRet:
      break;
    default:
      if (!LLVMIsACastInst(instruction))
        return false;
    }
  }
  return true;
}

static Value add_value(const Program *program, const Layout *layout) {
  Builder builder = program->builder;
  return build_variable(builder, LLVMArrayType2(int_type(builder, 32), layout->words),
                        LLVMABIAlignmentOfType(program->layout, layout->type), "reduced");
}

static void copy_fields(const Program *program, const Layout *layout, Value value,
                        const List *variables, bool gather) {
  Builder builder = program->builder;
  for (unsigned i = 0; i < layout->count; i++) {
    Type type = LLVMStructGetTypeAtIndex(layout->type, i);
    Value field = LLVMBuildStructGEP2(builder, layout->type, value, i, "");
    Value from = gather ? variables->pdata[i] : field, to = gather ? field : variables->pdata[i];
    unsigned alignment = LLVMABIAlignmentOfType(program->layout, type);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind)
      LLVMBuildMemCpy(builder, to, alignment, from, alignment,
                      int32(builder, (int64_t)LLVMABISizeOfType(program->layout, type)));
    else
      LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, from, ""), to);
  }
}

/* Reductions of a similar size use the same shared memory, one after the other. */
static Value exchange_for(const Program *program, const Layout *layout) {
  unsigned bytes = 4U << g_bit_storage(layout->words - 1) >> (layout->words == 1);
  bytes *= layout->words <= SMALL_REDUCTION_WORDS ? MAX_WARPS : 1;
  g_autofree char *name = g_strdup_printf(OWN_PREFIX "exchange_%u", bytes);
  Value exchange = LLVMGetNamedGlobal(program->module, name);
  return exchange ? exchange : add_shared_global(program, name, bytes, 16);
}

static unsigned reserve_slots(Kernel *kernel, const Layout *layout) {
  unsigned slots = MAX(POOLED_BYTES / (4 * layout->words), 1);
  set_setting(kernel, SETTING_REDUCTION_SIZE, 4 * layout->words);
  set_setting(kernel, SETTING_REDUCTION_SLOTS, slots);
  return slots;
}

bool lower_reduction(Program *program, Value call, Context context) {
  Builder builder = program->builder;
  bool teams = op_of(call) == OP_RUNTIME_REDUCE_TEAMS;
  if (!teams && !(context.levels & OUTERMOST)) {
    replace_and_erase(call, LLVMConstInt(LLVMTypeOf(call), 1, false));
    return true;
  }
  unsigned position = list_position(call);
  Layout layout;
  if (!read_layout(program, argument_at(call, position + 1), &layout) ||
      layout.words > MAX_REDUCTION_BYTES / 4 ||
      (teams && (!context.kernel || context.kernel->function != function_of(call))))
    return false;
  Value combine = add_combine(builder, &layout), exchange = exchange_for(program, &layout);

  before(builder, call);
  g_autoptr(List) variables = list_new();
  for (unsigned i = 0; i < layout.count; i++)
    list_add(variables, LLVMBuildLoad2(builder, pointer_type(builder),
                                       list_element(builder, argument_at(call, position), i), ""));
  Value value = add_value(program, &layout), other = add_value(program, &layout),
        words = int32(builder, layout.words);
  LLVMBuildMemSet(builder, value, LLVMConstNull(int_type(builder, 8)),
                  int32(builder, 4 * layout.words), 4);
  copy_fields(program, &layout, value, variables, true);
  Value result =
      teams ? OWN(program, OP_REDUCE_TEAMS, value, other, words, combine, exchange,
                  argument_at(init_call_of(context.kernel), 1),
                  int32(builder, reserve_slots(context.kernel, &layout)), int32(builder, 0))
            : OWN(program, OP_REDUCE, value, other, words, combine, exchange,
                  thread_count(program, context),
                  int32(builder, is_symmetric(layout.combiner) ? REDUCE_IS_SYMMETRIC : 0));
  copy_fields(program, &layout, value, variables, false);
  replace_and_erase(call, result);
  return true;
}

Value branch_on_result(Value reduce) {
  Value test = LLVMIsAICmpInst(only_user(reduce));
  bool fits =
      test && LLVMGetICmpPredicate(test) == LLVMIntEQ && is_constant(LLVMGetOperand(test, 1), 1);
  return fits ? LLVMIsABranchInst(only_user(test)) : NULL;
}

unsigned reduce_options(Value reduce) {
  return (unsigned)LLVMConstIntGetZExtValue(argument_at(reduce, OWN_REDUCE_OPTIONS));
}

void add_reduce_option(Value reduce, unsigned option) {
  Type type = LLVMTypeOf(argument_at(reduce, OWN_REDUCE_OPTIONS));
  LLVMSetOperand(reduce, OWN_REDUCE_OPTIONS,
                 LLVMConstInt(type, reduce_options(reduce) | option, false));
}
