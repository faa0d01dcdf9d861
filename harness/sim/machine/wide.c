/* Integers of 65 to 128 bits, which LLVM makes up for trip counts and closed forms of loops. */
#include "harness/sim/machine/ops.h"

typedef __int128 SignedWide;

typedef struct {
  Wide a, b, c, mask;
  SignedWide s, t; /* a and b, signed */
  unsigned bits;
} Operands;

static unsigned significant_bits(Wide value) {
  Word high = (Word)(value >> 64);
  return high ? 64 + g_bit_storage(high) : value ? g_bit_storage((Word)value) : 0;
}

static unsigned set_bits(Wide value) {
  return (unsigned)(__builtin_popcountll((Word)value) + __builtin_popcountll((Word)(value >> 64)));
}

static Wide funnel_left(Operands x, unsigned shift) {
  return shift ? x.a << shift | x.b >> (x.bits - shift) : x.a;
}

// clang-format off
#define FORMS(VALUE, TRUTH) \
  VALUE(add, x.a + x.b) VALUE(sub, x.a - x.b) VALUE(mul, x.a * x.b) \
  VALUE(udiv, x.b ? x.a / x.b : 0) VALUE(urem, x.b ? x.a % x.b : 0) \
  VALUE(sdiv, x.t && x.t != -1 ? (Wide)(x.s / x.t) : -x.a) \
  VALUE(srem, x.t && x.t != -1 ? (Wide)(x.s % x.t) : 0) \
  VALUE(shl, x.a << (x.b & 127)) VALUE(lshr, x.a >> (x.b & 127)) VALUE(ashr, x.s >> (x.b & 127)) \
  VALUE(and, x.a & x.b) VALUE(or, x.a | x.b) VALUE(xor, x.a ^ x.b) \
  VALUE(umin, MIN(x.a, x.b)) VALUE(umax, MAX(x.a, x.b)) \
  VALUE(smin, MIN(x.s, x.t)) VALUE(smax, MAX(x.s, x.t)) VALUE(abs, x.s < 0 ? -x.a : x.a) \
  VALUE(uadd_sat, x.a > x.mask - x.b ? x.mask : x.a + x.b) VALUE(usub_sat, x.a < x.b ? 0 : x.a - x.b) \
  VALUE(ctpop, set_bits(x.a)) VALUE(ctlz, x.bits - significant_bits(x.a)) \
  VALUE(cttz, set_bits(~x.a & (x.a - 1) & x.mask)) \
  VALUE(fshl, funnel_left(x, (unsigned)(x.c % x.bits))) \
  VALUE(fshr, x.c % x.bits ? funnel_left(x, x.bits - (unsigned)(x.c % x.bits)) : x.b) \
  TRUTH(eq, x.a == x.b) TRUTH(ne, x.a != x.b) TRUTH(ult, x.a < x.b) TRUTH(ule, x.a <= x.b) \
  TRUTH(slt, x.s < x.t) TRUTH(sle, x.s <= x.t) \
  TRUTH(uadd_overflows, x.a > x.mask - x.b) TRUTH(usub_overflows, x.a < x.b) \
  TRUTH(umul_overflows, x.a && x.b > x.mask / x.a)

#define DEFINE(name, result) static Wide wide_##name(Operands x) { return (Wide)(result); }
#define VALUE_ENTRY(name, result) {op_##name, wide_##name, false},
#define TRUTH_ENTRY(name, result) {op_##name, wide_##name, true},

FORMS(DEFINE, DEFINE)

static const struct {
  Handler *narrow;
  Wide (*compute)(Operands x);
  bool gives_truth;
} forms[] = {FORMS(VALUE_ENTRY, TRUTH_ENTRY)};
// clang-format on

static Wide wide_at(const Word *low) { return (Wide)low[register_stride()] << 64 | *low; }

static HANDLER(op_wide) {
  int unused = 128 - op->e;
  Operands x = {wide_at(&r[op->a]), wide_at(&r[op->b]), wide_at(&r[op->c]), ~(Wide)0 >> unused,
                .bits = op->e};
  x.s = (SignedWide)(x.a << unused) >> unused;
  x.t = (SignedWide)(x.b << unused) >> unused;
  Wide result = forms[op->kind].compute(x) & x.mask;
  r[op->d] = (Word)result;
  if (!forms[op->kind].gives_truth)
    r[op->d + register_stride()] = (Word)(result >> 64);
  return NEXT;
}

bool make_wide(Op *op, unsigned bits) {
  for (uint32_t i = 0; i < G_N_ELEMENTS(forms) && bits <= 128; i++)
    if (forms[i].narrow == op->run) {
      *op = (Op){op_wide, op->d, op->a, op->b, op->c, .e = (int32_t)bits, .kind = i};
      return true;
    }
  return false;
}
