/* Static loops. The runtime's call sets the variables `lower`, `upper`, `stride` and `is_last`, and
   Clang's code around it does the rest. Mostly we set the same variables by arithmetic. Where each
   thread takes every nth iteration, we rewrite the loop itself into one with that stride. */
#include "optimizer/analyses/loops.h"
#include "optimizer/lowering/lowering.h"

typedef struct {
  Program *program;
  Builder builder;
  Value call;
  Type type;
  unsigned bits;
  Value lower, upper;    /* as they were before the call */
  Value member, members; /* this thread and the region's size, or the same for teams */
} Loop;

static Value widen(const Loop *loop, Value value, Type type) {
  return LLVMBuildIntCast2(loop->builder, value, type, false, "");
}

static Loop open_loop(Program *program, Value call) {
  Builder builder = before(program->builder, call);
  Type type = LLVMTypeOf(argument_at(call, STATIC_CHUNK));
  return (Loop){program,
                builder,
                call,
                type,
                LLVMGetIntTypeWidth(type),
                .lower = LLVMBuildLoad2(builder, type, argument_at(call, STATIC_LOWER), "lower"),
                .upper = LLVMBuildLoad2(builder, type, argument_at(call, STATIC_UPPER), "upper")};
}

static void set(const Loop *loop, unsigned argument, Value value) {
  LLVMBuildStore(
      loop->builder,
      widen(loop, value, argument == STATIC_LAST ? int_type(loop->builder, 32) : loop->type),
      argument_at(loop->call, argument));
}

static Value one(const Loop *loop) { return LLVMConstInt(loop->type, 1, false); }
static Value span(const Loop *loop) {
  return LLVMBuildSub(loop->builder, loop->upper, loop->lower, "");
}

static void share_blocks(const Loop *loop) {
  Builder b = loop->builder;
  Value count = LLVMBuildAdd(b, span(loop), one(loop), "");
  Value bounds =
      OWN_FOR(loop->program, OP_BLOCK_BOUNDS, loop->bits, count, loop->member, loop->members);
  Value first = LLVMBuildExtractValue(b, bounds, 0, "");
  Value last = LLVMBuildExtractValue(b, bounds, 1, "");
  set(loop, STATIC_LAST, LLVMBuildICmp(b, LLVMIntEQ, last, span(loop), ""));
  /* Clang cuts the upper bound back to the end of the whole loop. Inside a distribute loop's part
     of it, that is not enough. */
  if (op_of(loop->call) == OP_FOR_INIT) {
    first = build_intrinsic(b, "llvm.umin", first, count);
    last = build_intrinsic(b, "llvm.umin", last, span(loop));
  }
  set(loop, STATIC_LOWER, LLVMBuildAdd(b, loop->lower, first, ""));
  set(loop, STATIC_UPPER, LLVMBuildAdd(b, loop->lower, last, ""));
  set(loop, STATIC_STRIDE, count);
}

/* Of chunks dealt out in turn, whether the last goes to this member. */
static Value gets_last(Builder builder, Value last_chunk, Value member, Value members) {
  return LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildURem(builder, last_chunk, members, ""), member,
                       "");
}

static void share_chunks(const Loop *loop, Value chunk) {
  Builder b = loop->builder;
  chunk = build_intrinsic(b, "llvm.smax", chunk, one(loop));
  Value first = OWN_FOR(loop->program, OP_CHUNK_LOWER, loop->bits, loop->lower, loop->upper,
                        loop->member, chunk);
  Value left = LLVMBuildSub(b, LLVMBuildAdd(b, loop->upper, one(loop), ""), first, "");
  Value end = LLVMBuildAdd(b, first, build_intrinsic(b, "llvm.umin", chunk, left), "");
  set(loop, STATIC_LOWER, first);
  set(loop, STATIC_UPPER, LLVMBuildSub(b, end, one(loop), ""));
  set(loop, STATIC_STRIDE,
      OWN_FOR(loop->program, OP_CHUNK_STRIDE, loop->bits, first, loop->upper, loop->members,
              chunk));
  set(loop, STATIC_LAST,
      gets_last(b, LLVMBuildUDiv(b, span(loop), chunk, ""), widen(loop, loop->member, loop->type),
                widen(loop, loop->members, loop->type)));
}

/* Makes a loop's test read a flag, which starts as `initial` where the builder is. */
static Value steer(Builder builder, Value test, Value initial) {
  Value flag = build_variable(builder, LLVMTypeOf(initial), 1, "more");
  LLVMBuildStore(builder, initial, flag);
  LLVMSetCondition(test, LLVMBuildLoad2(before(builder, test), LLVMTypeOf(initial), flag, ""));
  return flag;
}

static void run_once(const Loop *loop, Value test) {
  Type truth = int_type(before(loop->builder, loop->call), 1);
  Value flag = steer(loop->builder, test, LLVMConstAllOnes(truth));
  LLVMBuildStore(loop->builder, LLVMConstNull(truth), flag);
}

/* `offset` and `stride` may be wider than the index. The index must not overflow: a signed one has
   a bit to spare, and an unsigned one is tested before its step. */
static void share_cyclically(const Loop *loop, const StaticLoop *shape, Value offset,
                             Value stride) {
  Builder b = loop->builder;
  bool is_signed = !g_str_has_suffix(name_of(callee_of(loop->call)), "u");
  Type wide =
      LLVMGetIntTypeWidth(LLVMTypeOf(stride)) > loop->bits ? LLVMTypeOf(stride) : loop->type;
  offset = widen(loop, offset, wide);
  stride = widen(loop, stride, wide);
  Value end = LLVMBuildAdd(b, loop->upper, one(loop), "");
  Value count = widen(loop, LLVMBuildSub(b, end, loop->lower, ""), wide);
  set(loop, STATIC_LOWER, LLVMBuildAdd(b, loop->lower, widen(loop, offset, loop->type), ""));
  set(loop, STATIC_LAST, gets_last(b, widen(loop, span(loop), wide), offset, stride));
  Value step = wide == loop->type
                   ? stride
                   : widen(loop, build_intrinsic(b, "llvm.umin", stride, count), loop->type);
  Value limit = is_signed ? end : build_intrinsic(b, "llvm.usub.sat", end, step);
  Value flag = steer(b, shape->test, LLVMBuildICmp(b, LLVMIntULT, offset, count, ""));

  Value next = LLVMBuildNUWAdd(at_end(b, shape->latch), shape->index, step, "next");
  LLVMSetOperand(shape->index, LLVMGetIncomingBlock(shape->index, 0) == shape->latch ? 0 : 1, next);
  LLVMBuildStore(b, LLVMBuildICmp(b, LLVMIntULT, is_signed ? next : shape->index, limit, ""), flag);
  if (shape->chunk_test)
    run_once(loop, shape->chunk_test);
}

/* For a loop that usually runs once: unrolling would only add to its start, and to its registers.
 */
static void keep_rolled(Block latch) {
  add_loop_property(LLVMGetBasicBlockTerminator(latch), "llvm.loop.unroll.disable");
}

static bool is_cyclic(Value call, StaticLoop *shape) {
  return op_of(call) == OP_FOR_INIT && schedule_of(call) == SCHEDULE_CHUNKED &&
         is_constant(argument_at(call, STATIC_CHUNK), 1) && match_static_loop(call, shape);
}

static bool has_default_chunk(Value call) {
  Value chunk = argument_at(call, STATIC_CHUNK);
  return op_of(LLVMIsACastInst(chunk) ? LLVMGetOperand(chunk, 0) : chunk) ==
         OP_GET_HARDWARE_THREADS;
}

/* A launch constant, worked out again where the builder is. */
static Value recompute(Builder builder, Value value) {
  if (!LLVMIsAInstruction(value))
    return value;
  Value copy = LLVMInstructionClone(value);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    LLVMSetOperand(copy, i, recompute(builder, LLVMGetOperand(value, i)));
  LLVMInsertIntoBuilder(builder, copy);
  return copy;
}

/* `distribute parallel for` with both default schedules: every team enters the region once, with
   the whole range, and the region's loop strides over the grid. */
static bool fuse(Program *program, Value distribute, Value region, const Kernel *kernel) {
  Value body = argument_at(region, PARALLEL_BODY);
  g_autoptr(List) inits = calls_in(body, OP_FOR_INIT);
  StaticLoop outer, inner;
  if (schedule_of(distribute) != SCHEDULE_TEAMS_CHUNKED || !has_default_chunk(distribute) ||
      !match_static_loop(distribute, &outer) || !only_user(body) || inits->len != 1 ||
      !is_cyclic(inits->pdata[0], &inner) ||
      !is_launch_constant(argument_at(region, PARALLEL_IF), kernel) ||
      !is_launch_constant(argument_at(region, PARALLEL_THREADS), kernel))
    return false;
  Loop teams = open_loop(program, distribute);
  Value size =
      OWN(program, OP_REGION_SIZE, recompute(teams.builder, argument_at(region, PARALLEL_IF)),
          recompute(teams.builder, argument_at(region, PARALLEL_THREADS)));
  Value last_chunk =
      LLVMBuildUDiv(teams.builder, span(&teams), widen(&teams, size, teams.type), "");
  set(&teams, STATIC_LAST,
      gets_last(teams.builder, last_chunk, widen(&teams, OWN(program, OP_TEAM), teams.type),
                widen(&teams, OWN(program, OP_TEAMS), teams.type)));
  run_once(&teams, outer.test);
  LLVMInstructionEraseFromParent(distribute);

  Loop loop = open_loop(program, inits->pdata[0]);
  Builder b = loop.builder;
  Type wide = int_type(b, 64);
  Value threads = widen(&loop, OWN(program, OP_THREADS), wide);
  Value team_start = LLVMBuildNUWMul(b, widen(&loop, OWN(program, OP_TEAM), wide), threads, "");
  Value offset = LLVMBuildNUWAdd(b, team_start, widen(&loop, OWN(program, OP_THREAD), wide), "");
  share_cyclically(&loop, &inner, offset,
                   LLVMBuildNUWMul(b, widen(&loop, OWN(program, OP_TEAMS), wide), threads, ""));
  g_autoptr(List) reductions = calls_in(body, OP_RUNTIME_REDUCE);
  if (!reductions->len)
    keep_rolled(inner.latch);
  LLVMInstructionEraseFromParent(loop.call);
  return true;
}

static bool lower_static_loop(Program *program, Value call, Context context) {
  Schedule schedule = schedule_of(call);
  bool teams = schedule == SCHEDULE_TEAMS_BLOCK || schedule == SCHEDULE_TEAMS_CHUNKED;
  bool blocks = schedule == SCHEDULE_TEAMS_BLOCK || schedule == SCHEDULE_BLOCK;
  if (!teams && !blocks && schedule != SCHEDULE_CHUNKED && schedule != SCHEDULE_SIMD_CHUNKED)
    return false;
  Value region = teams && context.kernel ? region_of_distribute(program, call) : NULL;
  if (teams && context.kernel)
    context.kernel->distributes = true;
  if (region) {
    context.kernel->combined = true;
    if (fuse(program, call, region, context.kernel))
      return true;
  }
  StaticLoop shape;
  bool cyclic = is_cyclic(call, &shape);
  Loop loop = open_loop(program, call);
  loop.member = teams ? OWN(program, OP_TEAM) : thread_number(program, context);
  loop.members = teams ? OWN(program, OP_TEAMS) : thread_count(program, context);
  if (!teams)
    mark_trip_count(program, context, loop.lower, loop.upper);
  if (teams && match_static_loop(call, &shape))
    keep_rolled(shape.latch);
  if (cyclic)
    share_cyclically(&loop, &shape, loop.member, loop.members);
  else if (blocks)
    share_blocks(&loop);
  else
    share_chunks(&loop, has_default_chunk(call)
                            ? widen(&loop, OWN(program, OP_TEAM_SIZE), loop.type)
                            : argument_at(call, STATIC_CHUNK));
  LLVMInstructionEraseFromParent(call);
  return true;
}

bool lower_static_loops(Program *program, const Function *function) {
  g_autoptr(List) calls = calls_in(function->value, OP_DISTRIBUTE_INIT);
  g_ptr_array_extend_and_steal(calls, calls_in(function->value, OP_FOR_INIT));
  bool changed = false;
  EACH_IN (Value, call, calls) {
    changed |= lower_static_loop(program, call, function->context);
  }
  return changed;
}

void mark_trip_count(Program *program, Context context, Value lower, Value upper) {
  Builder builder = program->builder;
  if (context.levels == OUTERMOST)
    OWN(program, OP_TRIP_COUNT,
        LLVMBuildAdd(builder, LLVMBuildSub(builder, upper, lower, ""),
                     LLVMConstInt(LLVMTypeOf(lower), 1, false), ""));
}
