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

static Value length(const Loop *loop) {
  return LLVMBuildAdd(loop->builder, span(loop), one(loop), "");
}

static void mark_league_loop(const Loop *loop, Value count, Dealing dealing) {
  OWN(loop->program, OP_LEAGUE_LOOP, count, int32(loop->builder, dealing));
}

/* Of offsets into the loop. */
typedef struct {
  Value first, last;
} Part;

static Part share_blocks(const Loop *loop) {
  Builder b = loop->builder;
  Value count = length(loop);
  Value bounds = OWN_FOR(loop->program, OP_BLOCK_BOUNDS, loop->bits, count, loop->member,
                         loop->members, int32(b, op_of(loop->member) == OP_TEAM));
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
  return (Part){first, last};
}

/* Of chunks dealt out in turn, whether the last goes to this member. */
static Value gets_last(Builder builder, Value last_chunk, Value member, Value members) {
  return LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildURem(builder, last_chunk, members, ""), member,
                       "");
}

/* Returns the number of the last chunk. */
static Value share_chunks(const Loop *loop, Value chunk) {
  Builder b = loop->builder;
  chunk =
      LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntSGT, chunk, one(loop), ""), chunk, one(loop), "");
  Value first = OWN_FOR(loop->program, OP_CHUNK_LOWER, loop->bits, loop->lower, loop->upper,
                        loop->member, chunk);
  Value left = LLVMBuildSub(b, LLVMBuildAdd(b, loop->upper, one(loop), ""), first, "");
  Value end = LLVMBuildAdd(b, first, build_intrinsic(b, "llvm.umin", chunk, left), "");
  set(loop, STATIC_LOWER, first);
  set(loop, STATIC_UPPER, LLVMBuildSub(b, end, one(loop), ""));
  set(loop, STATIC_STRIDE,
      OWN_FOR(loop->program, OP_CHUNK_STRIDE, loop->bits, first, loop->upper, loop->members,
              chunk));
  Value last_chunk = LLVMBuildUDiv(b, span(loop), chunk, "");
  set(loop, STATIC_LAST,
      gets_last(b, last_chunk, widen(loop, loop->member, loop->type),
                widen(loop, loop->members, loop->type)));
  return last_chunk;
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

/* From its second time on, the test goes through OP_REPEATS. */
static void mark_repeats(const Loop *loop, Value test) {
  Builder b = before(loop->builder, loop->call);
  Value more = LLVMGetCondition(test);
  Value flag = steer(b, test, LLVMConstAllOnes(LLVMTypeOf(more))),
        is_first = LLVMGetCondition(test);
  LLVMBuildStore(b, LLVMConstNull(LLVMTypeOf(more)), flag);
  LLVMSetCondition(test,
                   LLVMBuildSelect(b, is_first, more, OWN(loop->program, OP_REPEATS, more), ""));
}

static unsigned back_edge_of(const StaticLoop *shape) {
  return LLVMGetIncomingBlock(shape->index, 0) != shape->latch;
}

/* Has a team's loop run over its part, with no further test against the whole loop's end. */
static void run_over(const Loop *loop, const StaticLoop *shape, Part part) {
  Builder b = loop->builder;
  Value end = LLVMBuildAdd(b, loop->lower, LLVMBuildAdd(b, part.last, one(loop), ""), "");
  Value flag = steer(b, shape->test, LLVMBuildICmp(b, LLVMIntULT, part.first, length(loop), ""));
  Value more = LLVMBuildICmp(at_end(b, shape->latch), LLVMIntNE,
                             LLVMGetIncomingValue(shape->index, back_edge_of(shape)), end, "");
  LLVMBuildStore(b, OWN(loop->program, OP_REPEATS, more), flag);
}

/* `offset` and `stride` may be wider than the index. The index must not overflow: a signed one has
   a bit to spare, and an unsigned one is tested before its step. */
static void share_cyclically(const Loop *loop, const StaticLoop *shape, Value offset, Value stride,
                             bool may_be_covered) {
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
  LLVMSetOperand(shape->index, back_edge_of(shape), next);
  Value more = LLVMBuildICmp(b, LLVMIntULT, is_signed ? next : shape->index, limit, "");
  LLVMBuildStore(b, may_be_covered ? OWN(loop->program, OP_REPEATS, more) : more, flag);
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
  /* A launch does not know how many threads take part under an `if` clause. */
  bool may_be_covered = is_constant(argument_at(region, PARALLEL_IF), 1);
  mark_league_loop(&loop, length(&loop), may_be_covered ? DEALS_TO_THREADS : DEALS_FREELY);
  share_cyclically(&loop, &inner, OWN(program, OP_LEAGUE_THREAD, threads, OWN(program, OP_THREAD)),
                   LLVMBuildNUWMul(b, widen(&loop, OWN(program, OP_TEAMS), wide), threads, ""),
                   may_be_covered);
  g_autoptr(List) reductions = calls_in(body, OP_RUNTIME_REDUCE);
  if (!reductions->len)
    keep_rolled(inner.latch);
  LLVMInstructionEraseFromParent(loop.call);
  return true;
}

/* The constant chunk size of a combined construct's own `schedule`, or else 1. */
static unsigned thread_chunk_of(Value region) {
  enum { MAX_CHUNK = 1 << 16 };
  EACH_INSTRUCTION (call, argument_at(region, PARALLEL_BODY)) {
    Op op = op_of(call);
    if (op != OP_FOR_INIT && op != OP_DISPATCH_INIT)
      continue;
    Value chunk = argument_at(call, op == OP_FOR_INIT ? STATIC_CHUNK : DISPATCH_CHUNK);
    return LLVMIsAConstantInt(chunk)
               ? (unsigned)CLAMP(LLVMConstIntGetSExtValue(chunk), 1, MAX_CHUNK)
               : 1;
  }
  return 1;
}

/* The default distribution is ours to choose: a chunk for each thread of the team. */
static void share_by_team_size(const Loop *loop, Value region, Kernel *kernel) {
  unsigned chunk = region ? thread_chunk_of(region) : 1;
  if (region)
    kernel->thread_chunk = chunk;
  mark_league_loop(loop, length(loop), DEALS_FREELY);
  share_chunks(loop, widen(loop,
                           LLVMBuildNUWMul(loop->builder, OWN(loop->program, OP_TEAM_SIZE),
                                           int32(loop->builder, chunk), ""),
                           loop->type));
}

static void lower_distribute(Program *program, Value call, Kernel *kernel) {
  Value region = kernel ? region_of_distribute(program, call) : NULL;
  if (region) {
    kernel->combined = true;
    if (fuse(program, call, region, kernel))
      return;
  }
  StaticLoop shape;
  bool matched = match_static_loop(call, &shape);
  Loop loop = open_loop(program, call);
  loop.member = OWN(program, OP_TEAM);
  loop.members = OWN(program, OP_TEAMS);
  if (matched)
    keep_rolled(shape.latch);
  if (schedule_of(call) == SCHEDULE_TEAMS_BLOCK) {
    mark_league_loop(&loop, length(&loop), matched && !region ? DEALS_TO_TEAMS : DEALS_FREELY);
    Part part = share_blocks(&loop);
    if (matched && !region)
      run_over(&loop, &shape, part);
  } else if (has_default_chunk(call)) {
    share_by_team_size(&loop, region, kernel);
  } else {
    Value last_chunk = share_chunks(&loop, argument_at(call, STATIC_CHUNK));
    Value test = !matched ? NULL : region ? shape.test : shape.chunk_test;
    mark_league_loop(&loop,
                     test ? LLVMBuildAdd(loop.builder, last_chunk, one(&loop), "") : length(&loop),
                     test ? DEALS_TO_TEAMS : DEALS_FREELY);
    if (test)
      mark_repeats(&loop, test);
  }
  LLVMInstructionEraseFromParent(call);
}

static void lower_for(Program *program, Value call, Context context) {
  StaticLoop shape;
  bool cyclic = is_cyclic(call, &shape);
  Loop loop = open_loop(program, call);
  loop.member = thread_number(program, context);
  loop.members = thread_count(program, context);
  mark_trip_count(program, context, loop.lower, loop.upper);
  if (cyclic)
    share_cyclically(&loop, &shape, loop.member, loop.members, false);
  else if (schedule_of(call) == SCHEDULE_BLOCK)
    share_blocks(&loop);
  else
    share_chunks(&loop, argument_at(call, STATIC_CHUNK));
  LLVMInstructionEraseFromParent(call);
}

bool lower_static_loops(Program *program, const Function *function) {
  g_autoptr(List) calls = calls_in(function->value, OP_DISTRIBUTE_INIT);
  g_ptr_array_extend_and_steal(calls, calls_in(function->value, OP_FOR_INIT));
  bool changed = false;
  EACH_IN (Value, call, calls) {
    Schedule schedule = schedule_of(call);
    if (schedule == SCHEDULE_TEAMS_BLOCK || schedule == SCHEDULE_TEAMS_CHUNKED)
      lower_distribute(program, call, function->context.kernel);
    else if (schedule == SCHEDULE_BLOCK || schedule == SCHEDULE_CHUNKED ||
             schedule == SCHEDULE_SIMD_CHUNKED)
      lower_for(program, call, function->context);
    else
      continue;
    changed = true;
  }
  return changed;
}

/* Callers first, so that a distribute loop finds its region's loop as Clang wrote it. */
bool lower_all_static_loops(Program *program, bool (*is_wanted)(Value function)) {
  bool changed = false;
  List *functions = all_functions(program);
  for (unsigned i = functions->len; i-- > 0;) {
    const Function *function = functions->pdata[i];
    if (function->effects & EFFECT_STATE && function->context.levels &&
        (!is_wanted || is_wanted(function->value)))
      changed |= lower_static_loops(program, function);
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
