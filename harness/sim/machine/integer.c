/* Integer ops. Where the IR gives poison, as for a division by zero, they give some value and go
   on, as a GPU does. */
#include "harness/sim/machine/ops.h"

#define A r[op->a]
#define B r[op->b]
#define C r[op->c]
#define MASK op->imm
#define BITS ((unsigned)__builtin_popcountll(MASK))
#define SIGN (MASK ^ (MASK >> 1))
#define SIGNED(value) signed_value(value, MASK)

#define OP(name, result)                                                                           \
  HANDLER(name) {                                                                                  \
    r[op->d] = (Word)(result);                                                                     \
    return NEXT;                                                                                   \
  }

typedef __int128 SignedWide;

static Word clamp_signed(SignedWide value, Word mask) {
  SignedWide most = mask >> 1;
  return (Word)CLAMP(value, -most - 1, most) & mask;
}

static bool overflows_signed(SignedWide value, Word mask) {
  return value != signed_value((Word)value & mask, mask);
}

static Word reverse_bits(Word value, unsigned bits) {
  Word reversed = 0;
  for (unsigned i = 0; i < bits; i++)
    reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

/* PTX's prmt: each nibble of the selector picks a byte, or with its top bit that byte's sign. */
static Word permute(Word bytes, Word selector) {
  Word result = 0;
  for (unsigned i = 0; i < 4; i++, selector >>= 4) {
    Word byte = bytes >> (selector & 7) * 8 & 0xff;
    result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

static Word splice(Word value, int64_t shift) {
  return shift < 0 ? value >> -shift : value << shift;
}

static Address widen(Word pointer, Address window) {
  return (uint32_t)pointer ? window | (uint32_t)pointer : 0;
}

// clang-format off
OP(op_move, A)
OP(op_select, C ? A : B)
OP(op_add, (A + B) & MASK)
OP(op_sub, (A - B) & MASK)
OP(op_mul, (A * B) & MASK)
OP(op_udiv, B ? A / B : MASK)
OP(op_urem, B ? A % B : A)
OP(op_sdiv, (B == MASK ? -A : B ? (Word)(SIGNED(A) / SIGNED(B)) : MASK) & MASK)
OP(op_srem, (B == MASK ? 0 : B ? (Word)(SIGNED(A) % SIGNED(B)) : A) & MASK)
OP(op_shl, (A << (B & 63)) & MASK)
OP(op_lshr, A >> (B & 63))
OP(op_ashr, (SIGNED(A) >> (B & 63)) & MASK)
OP(op_and, A & B)
OP(op_or, A | B)
OP(op_xor, A ^ B)
OP(op_eq, A == B)
OP(op_ne, A != B)
OP(op_ult, A < B)
OP(op_ule, A <= B)
OP(op_slt, (A ^ SIGN) < (B ^ SIGN))
OP(op_sle, (A ^ SIGN) <= (B ^ SIGN))
OP(op_sext, SIGNED(A) & B)
OP(op_index32, A + (Word)(int32_t)B * op->imm)
OP(op_index64, A + B * op->imm)
OP(op_splice, (splice(A, (int64_t)B) & MASK) | C)
OP(op_widen_shared, widen(A, space_start(SPACE_SHARED)))
OP(op_widen_local, widen(A, thread->stack.address))

OP(op_smin, SIGNED(A) < SIGNED(B) ? A : B)
OP(op_smax, SIGNED(A) > SIGNED(B) ? A : B)
OP(op_umin, MIN(A, B))
OP(op_umax, MAX(A, B))
OP(op_abs, (A & SIGN ? -A : A) & MASK)
OP(op_scmp, ((SIGNED(A) > SIGNED(B)) - (SIGNED(A) < SIGNED(B))))
OP(op_ucmp, (A > B) - (A < B))
OP(op_ctpop, __builtin_popcountll(A))
OP(op_ctlz, A ? __builtin_clzll(A) - __builtin_clzll(MASK) : (int)BITS)
OP(op_cttz, A ? __builtin_ctzll(A) : (int)BITS)
OP(op_bswap, __builtin_bswap64(A) >> (64 - BITS))
OP(op_bitreverse, reverse_bits(A, BITS))
OP(op_fshl, (((Wide)A << BITS | B) << C % BITS >> BITS) & MASK)
OP(op_fshr, (((Wide)A << BITS | B) >> C % BITS) & MASK)
OP(op_uadd_sat, A > MASK - B ? MASK : A + B)
OP(op_usub_sat, A < B ? 0 : A - B)
OP(op_sadd_sat, clamp_signed((SignedWide)SIGNED(A) + SIGNED(B), MASK))
OP(op_ssub_sat, clamp_signed((SignedWide)SIGNED(A) - SIGNED(B), MASK))
OP(op_uadd_overflows, A > MASK - B)
OP(op_usub_overflows, A < B)
OP(op_umul_overflows, (Wide)A * B > MASK)
OP(op_sadd_overflows, overflows_signed((SignedWide)SIGNED(A) + SIGNED(B), MASK))
OP(op_ssub_overflows, overflows_signed((SignedWide)SIGNED(A) - SIGNED(B), MASK))
OP(op_smul_overflows, overflows_signed((SignedWide)SIGNED(A) * SIGNED(B), MASK))

OP(op_mulhi_signed, ((SignedWide)SIGNED(A) * SIGNED(B) >> BITS) & MASK)
OP(op_mulhi_unsigned, (Wide)A * B >> BITS)
OP(op_mul24_signed, (signed_value(A & 0xffffff, 0xffffff) * signed_value(B & 0xffffff, 0xffffff)) & MASK)
OP(op_mul24_unsigned, ((A & 0xffffff) * (B & 0xffffff)) & MASK)
OP(op_sad_signed, ((SIGNED(A) < SIGNED(B) ? B - A : A - B) + C) & MASK)
OP(op_sad_unsigned, ((A < B ? B - A : A - B) + C) & MASK)
OP(op_permute, permute(B << 32 | A, C))
OP(op_join_halves, B << 32 | A)
OP(op_high_half, A >> 32)
OP(op_count_low_lanes, (__builtin_popcountll(A & (thread->lane - 1)) + B) & MASK)
OP(op_count_high_lanes, (__builtin_popcountll(A << 32 & (thread->lane - 1)) + B) & MASK)
// clang-format on
