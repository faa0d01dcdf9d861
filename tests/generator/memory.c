#include "tests/generator/memory.h"

#include "tests/generator/expressions.h"
#include "tests/generator/loops.h"
#include "tests/generator/statements.h"

static Place new_local(Generator *g, const Type *type, unsigned length) {
  Place place = {.type = type, .length = length, .access = OWN};
  place.name = fresh_name(g, "v");
  place.objects = fresh_object(g);
  return place;
}

static const char *filling(const Scope *s, const Place *array) {
  return text(s->g, "for (uint32_t j = 0; j < %u; j++) %s[j] = %s;\n", array->length, array->name,
              to_type(s->g, array->type, expand(s, "@ + j * 7")));
}

static void declare(Scope *s, const Type *type, unsigned length) {
  Generator *g = s->g;
  Place place = new_local(g, type, length);
  const char *rest;
  if (length == 0)
    rest = text(g, " = %s;\n", to_type(g, type, expression(s)));
  else if (one_in(g, 3))
    rest = text(g, "[%u] = {%s};\n", length, to_type(g, type, expression(s)));
  else
    rest = text(g, "[%u];\n%s", length, filling(s, &place));
  node_add_naming(s->node, place.name, text(g, "%s %s%s", type->name, place.name, rest));
  add_place(s, place);
}

/* Its two fields do not overlap, but only an analysis of offsets can tell. */
static void declare_struct(Scope *s) {
  Generator *g = s->g;
  const char *name = fresh_name(g, "v");
  Place head = new_local(g, random_type(g), 0), tail = new_local(g, WORD_TYPE, 4);
  node_add_naming(s->node, name,
                  expand(s, text(g, "struct { %s head; uint32_t tail[4]; } %s = {%s, {@, 5, @}};\n",
                                 head.type->name, name, to_type(g, head.type, "@"))));
  head.name = text(g, "%s.head", name);
  tail.name = text(g, "%s.tail", name);
  head.form = tail.form = EXPRESSION;
  add_place(s, head);
  add_place(s, tail);
}

bool declare_local(Scope *s) {
  if (one_in(s->g, 8)) {
    declare_struct(s);
    return true;
  }
  unsigned length = PICK(s->g, unsigned, 0, 0, 0, 0, 0, 2, 5, 5, 12, 70);
  declare(s, random_type(s->g), MIN(length, 2 * affordable_trips(s)));
  return true;
}

const Place *declare_words(Scope *s, unsigned length) {
  if (s->count == MAX_PLACES)
    return NULL;
  declare(s, WORD_TYPE, length);
  return &s->places[s->count - 1];
}

bool declare_alias(Scope *s) {
  Generator *g = s->g;
  const Place *first = random_place(s, OWN, NULL, 0);
  if (!first)
    return false;
  const Place *second = one_in(g, 2) ? first : random_place(s, OWN, first->type, 0);
  unsigned length = MAX(MIN(first->length, second->length), 1), offset = below(g, MIN(length, 3));
  const char *name = fresh_name(g, "p"), *target = text(g, "%s + %u", address(s, first), offset);
  if (second != first)
    target = text(g, "%s %% 2 ? %s : %s", expression(s), target, address(s, second));
  bool boxed = one_in(g, 3);
  node_add_naming(s->node, name,
                  text(g, boxed ? "struct { %s *to; } %s = {%s};\n" : "%s *%s = %s;\n",
                       first->type->name, name, target));
  add_place(s, (Place){.name = boxed ? text(g, "%s.to", name) : name,
                       .form = boxed ? EXPRESSION : POINTER,
                       .type = first->type,
                       .length = length - offset,
                       .objects = first->objects | second->objects,
                       .access = OWN,
                       .mapped = first->mapped && second->mapped});
  return true;
}

bool own_atomically(Scope *s) {
  Generator *g = s->g;
  const Place *place = random_place(s, OWN, WORD_TYPE, 0);
  if (!place || !place->mapped || !(s->may & MAY_ATOMIC))
    return false;
  const char *name = fresh_name(g, "v");
  const char *pattern =
      PICK(g, const char *, "#pragma omp atomic capture\n$v = $x++;",
           "#pragma omp atomic capture seq_cst\n{ $x ^= $v_in; $v = $x; }",
           "#pragma omp atomic capture\n{ $v = $x; $x = $v_in; }",
           "#pragma omp atomic read\n$v = $x;", "#pragma omp atomic write\n$x = $v_in;",
           "#pragma omp atomic\n$x += $v_in;", "$v = *(volatile uint32_t *)&$x;");
  pattern = expand(s, text(g, "uint32_t $v_in = @, $v = $v_in;\n%s\n", pattern));
  pattern = replaced(g, pattern, "$x", element(s, place));
  node_add_naming(s->node, name, replaced(g, pattern, "$v", name));
  add_value(s, name);
  return true;
}

bool move_block(Scope *s) {
  Generator *g = s->g;
  const Place *to = random_place(s, OWN, NULL, 2);
  if (!to)
    return false;
  const Place *from = random_place(s, READ | OWN, to->type, 2);
  unsigned room = MIN(MIN(to->length, from->length) - 1, 2 * affordable_trips(s));
  unsigned length = 1 + below(g, MIN(room, 40)), shift = below(g, 2);
  const char *type = to->type->name;
  const char *bytes = one_in(g, 3) ? text(g, "@ %% %u * sizeof(%s)", length + 1, type)
                                   : text(g, "%u * sizeof(%s)", length, type);
  if (one_in(g, 5))
    emit(s, "__builtin_memset(%s, %s, %s);", to->name,
         to->type->traits & UNSIGNED ? "@ % 256" : "0", bytes);
  else
    emit(s, "__builtin_%s(%s + %u, %s + %u, %s);",
         to->objects & from->objects ? "memmove" : "memcpy", to->name, shift, from->name, 1 - shift,
         bytes);
  return true;
}

static const char *swept_index(Generator *g, unsigned end) {
  return PICK(g, const char *, "j", "j", "j", "j", "j", "j - 1", "j + 1", "j / 2", "2 * j", "0",
              text(g, "%u - j", end));
}

bool sweep(Scope *s) {
  Generator *g = s->g;
  const Place *to = random_place(s, OWN, NULL, 12);
  if (!to)
    return false;
  const Place *from = one_in(g, 4) ? to : random_place(s, READ | OWN, NULL, 12);
  unsigned end = MIN(MIN(MIN(to->length, from->length) / 2, 2 * affordable_trips(s)), 70);
  const char *value = declare_value(s, expression(s), ""), *bound = amount(s, (int)end);
  if (one_in(g, 2))
    value = from_type(g, from->type, text(g, "%s[%s]", from->name, swept_index(g, end)));
  const char *type = PICK(g, const char *, "int", "int", "long", "unsigned");
  emit(s, "for (%s j = 1; j < %s; j++) %s[%s] = %s;", type, bound, to->name, swept_index(g, end),
       to_type(g, to->type, text(g, "%s + (uint32_t)j * 5", value)));
  return true;
}

bool allocate(Scope *s) {
  Generator *g = s->g;
  if (!(liberties(s) & MAY_FORK) || !(s->may & MAY_CALL))
    return false;
  Place array = new_local(g, WORD_TYPE, 6);
  array.form = POINTER;
  array.mapped = true;
  const char *opening = text(g, "uint32_t *%s = malloc(%u * sizeof(uint32_t));\n%s", array.name,
                             array.length, filling(s, &array));
  Scope body =
      inner_scope(s, node_add(s->node, OPTIONAL, opening, text(g, "free(%s);\n", array.name)));
  add_place(&body, array);
  add_statements(&body, 2);
  observe_locals(&body, s->count);
  return true;
}
