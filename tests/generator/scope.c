#include "tests/generator/scope.h"

/* How often, at scale 1, a statement may run, a team may fork, and a nested region may open. */
enum { MAX_REPEATS = 1200, MAX_FORKS = 20, MAX_NESTED_FORKS = 300 };

unsigned below(Generator *g, unsigned limit) {
  return (unsigned)g_rand_int_range(g->random, 0, (int)limit);
}

bool one_in(Generator *g, unsigned n) { return below(g, n) == 0; }

const char *text(Generator *g, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *result = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(g->owned, result);
  return result;
}

const char *replaced(Generator *g, const char *pattern, const char *mark, const char *by) {
  g_autoptr(GString) result = g_string_new(pattern);
  g_string_replace(result, mark, by, 0);
  return text(g, "%s", result->str);
}

const char *fresh_name(Generator *g, const char *prefix) {
  return text(g, "%s%u", prefix, g->names++);
}

/* Objects that share a bit are taken to overlap, which is safe. */
uint64_t fresh_object(Generator *g) { return UINT64_C(1) << g->objects++ % 64; }

const Type *random_type(Generator *g) {
  return one_in(g, 3) ? WORD_TYPE : &types[below(g, type_count)];
}

const Operator *random_operator(Generator *g, const Type *type) {
  for (;;) {
    const Operator *op = &operators[below(g, operator_count)];
    if (op->types & type->traits)
      return op;
  }
}

void add_place(Scope *s, Place place) {
  if (s->count < MAX_PLACES)
    s->places[s->count++] = place;
}

void add_value(Scope *s, const char *name) {
  add_place(s, (Place){.name = name, .form = EXPRESSION, .type = WORD_TYPE, .access = READ});
}

const char *declare_value(Scope *s, const char *value, const char *after) {
  const char *name = fresh_name(s->g, "k");
  node_add_naming(s->node, name, text(s->g, "const uint32_t %s = %s;\n%s", name, value, after));
  add_value(s, name);
  return name;
}

const Place *random_place(const Scope *s, Access access, const Type *type, unsigned length) {
  const Place *fitting[MAX_PLACES];
  unsigned count = 0;
  for (const Place *p = s->places; p < s->places + s->count; p++)
    if (p->access & access && (!type || p->type == type) && p->length >= length)
      fitting[count++] = p;
  if (count == 0)
    return NULL;
  unsigned first = below(s->g, count), second = below(s->g, count);
  return fitting[MAX(first, second)];
}

Scope inner_scope(const Scope *s, Node *node) {
  Scope inner = *s;
  inner.node = node;
  inner.depth++;
  return inner;
}

Scope stable_scope(const Scope *s) {
  uint64_t written = 0;
  for (unsigned i = 0; i < s->count; i++)
    written |= s->places[i].access == READ ? 0 : s->places[i].objects;
  Scope stable = *s;
  stable.count = 0;
  for (unsigned i = 0; i < s->count; i++)
    if (s->places[i].access == READ && !(s->places[i].objects & written))
      add_place(&stable, s->places[i]);
  return stable;
}

unsigned affordable_trips(const Scope *s) { return MAX(MAX_REPEATS * s->g->scale / s->repeats, 1); }

Liberties liberties(const Scope *s) {
  unsigned limit = s->level || s->in_helper ? MAX_NESTED_FORKS : MAX_FORKS;
  return s->repeats <= limit * s->g->scale ? s->may : s->may & ~(MAY_FORK | MAY_SHARE_WORK);
}
