#include "tests/generator/types.h"

#include <glib.h>

const Type types[] = {
    {"uint32_t", "u32", UNSIGNED | WORD},
    {"uint8_t", "u8", UNSIGNED},
    {"uint64_t", "u64", UNSIGNED},
    {"int8_t", "i8", SIGNED},
    {"int16_t", "i16", SIGNED},
    {"int32_t", "i32", SIGNED},
    {"int64_t", "i64", SIGNED},
    {"float", "f32", REAL},
    {"double", "f64", REAL},
    {"_Bool", "bool", TRUTH},
    {"int", "flag", TRUTH},
    {"Record", "record", RECORD},
};

const Operator operators[] = {
    {"+", UNSIGNED, "to_$t($e)", "$x += $v;", "atomic"},
    {"+", SIGNED | REAL, "TINY($e)", "$x += $v;", "atomic update"},
    {"-", UNSIGNED | SIGNED | REAL, "TINY($e)", "$x -= $v;", "atomic"},
    {"*", UNSIGNED, "to_$t($e) | 1", "$x *= $v;", "atomic"},
    {"*", SIGNED | REAL, "($e) % 3 ? 1 : -1", "$x *= $v;", "atomic"},
    {"&", UNSIGNED | SIGNED, "~((int64_t)RARELY($e) << ($e) % 20)", "$x &= $v;", "atomic"},
    {"|", UNSIGNED | SIGNED, "(int64_t)RARELY($e) << ($e) % 20", "$x |= $v;", "atomic"},
    {"^", UNSIGNED | SIGNED, "to_$t($e)", "$x ^= $v;", "atomic"},
    {"min", UNSIGNED | SIGNED | REAL, "to_$t($e)", "if ($v < $x) { $x = $v; }", "atomic compare"},
    {"max", UNSIGNED | SIGNED | REAL, "to_$t($e)", "if ($v > $x) { $x = $v; }", "atomic compare"},
    {"&&", TRUTH, "!RARELY($e)", "$x = $x && $v;", NULL},
    {"||", TRUTH, "RARELY($e)", "$x = $x || $v;", NULL},
    {"blend", WORD, "2 * ($e)", "$x += $v + $x * $v;", NULL},
    {"merge", RECORD, "to_record($e)", "$x = merge($x, $v);", NULL},
};

const unsigned type_count = G_N_ELEMENTS(types), operator_count = G_N_ELEMENTS(operators);
