/* Assignments, updates, branches and loops, and the choice among all kinds of statement. */
#include "tests/generator/statements.h"

#include "tests/generator/calls.h"
#include "tests/generator/expressions.h"
#include "tests/generator/loops.h"
#include "tests/generator/memory.h"
#include "tests/generator/regions.h"

enum { MAX_DEPTH = 6 };

Node *emit(const Scope *s, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *pattern = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return node_add(s->node, OPTIONAL, text(s->g, "%s\n", expand(s, pattern)), "");
}

static Node *accumulate(const Scope *s, const Place *place, const char *value) {
  Generator *g = s->g;
  const char *name = fresh_name(g, "t"), *guard = "";
  const char *operand = replaced(g, place->op->operand, "$t", place->type->tag);
  const char *update = replaced(g, place->op->update, "$x", element(s, place));
  if (place->access == ATOMIC)
    guard = text(g, "#pragma omp %s\n", place->op->atomic);
  else if (place->access == CRITICAL)
    guard = "#pragma omp critical\n";
  return emit(s, "const %s %s = %s;\n%s%s", place->type->name, name,
              replaced(g, operand, "$e", value), guard, replaced(g, update, "$v", name));
}

static Access writable(const Scope *s) {
  return OWN | REDUCE | (s->may & MAY_ATOMIC ? ATOMIC : 0) | (s->may & MAY_LOCK ? CRITICAL : 0);
}

Node *observe(const Scope *s, unsigned end, const char *value) {
  Scope outer = *s;
  outer.count = end;
  const Place *place = random_place(&outer, writable(s), NULL, 0);
  if (!place)
    return emit(s, "(void)%s;", value);
  if (place->access != OWN)
    return accumulate(s, place, value);
  const char *target = element(s, place);
  const char *mixed = text(s->g, "%s * 3 + %s", from_type(s->g, place->type, target), value);
  return emit(s, "%s = %s;", target, to_type(s->g, place->type, mixed));
}

void observe_locals(const Scope *s, unsigned first) {
  for (const Place *p = s->places + first; p < s->places + s->count; p++)
    if (p->access & (READ | OWN))
      observe(s, first, from_type(s->g, p->type, element(s, p)));
}

static bool update(Scope *s) {
  observe(s, s->count, expression(s));
  return true;
}

static bool overwrite(Scope *s) {
  const Place *place = random_place(s, OWN, NULL, 0);
  if (place) {
    const char *target = element(s, place);
    emit(s, "%s = %s;", target, to_type(s->g, place->type, "@"));
  }
  return place;
}

static bool ask(Scope *s) {
  return s->may & MAY_QUERY && !s->g->open_shape && observe(s, s->count, query(s));
}

static bool branch(Scope *s) {
  Node *statement = node_add(s->node, WRAPPER, expand(s, "if (@ % 4 != 1) {\n"), "}\n");
  Scope then = inner_scope(s, statement);
  add_block(&then, 2);
  if (one_in(s->g, 3)) {
    Scope otherwise = inner_scope(s, node_add(statement, OPTIONAL, "} else {\n", ""));
    statement->role = OPTIONAL;
    add_block(&otherwise, 1);
  }
  return true;
}

static bool repeat(Scope *s) {
  Node *statement = node_add(s->node, OPTIONAL, "", "");
  Scope body = inner_scope(s, statement);
  unsigned trips = PICK(s->g, unsigned, 2, 2, 3, 3, 4, 9, 30);
  Loop loop = new_loop(&body, MIN(trips, affordable_trips(s)), 1);
  open_loop(&body, &loop);
  add_block(&body, 2);
  if (one_in(s->g, 5)) {
    emit(&body, "if (@ %% 4 == 0) %s;", PICK(s->g, const char *, "break", "continue"));
    update(&body);
  }
  return true;
}

static bool leave(Scope *s) {
  return s->in_helper && s->depth == 0 && emit(s, "if (@ %% 4 == 0) return @;");
}

typedef struct {
  bool (*add)(Scope *s); /* false if the scope has no room for it */
  unsigned weight;
  bool compound;
} Kind;

static const Kind kinds[] = {
    {update, 14, false},        {overwrite, 7, false},      {ask, 3, false},
    {leave, 2, false},          {declare_local, 11, false}, {declare_alias, 5, false},
    {own_atomically, 5, false}, {move_block, 5, false},     {allocate, 1, true},
    {branch, 6, true},          {repeat, 8, true},          {call, 7, true},
    {sweep, 6, false},          {add_region, 22, true},     {add_orphan, 4, true},
};

static const Kind *random_kind(Generator *g) {
  unsigned total = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    total += kinds[i].weight;
  const Kind *kind = kinds;
  for (unsigned draw = below(g, total); draw >= kind->weight; kind++)
    draw -= kind->weight;
  return kind;
}

void add_statements(Scope *s, unsigned length) {
  Generator *g = s->g;
  for (unsigned left = g->fuel > 0 ? length - below(g, (length + 3) / 2) : 0; left > 0;) {
    const Kind *kind = random_kind(g);
    /* Nested regions are the rarer case, in real programs too. */
    bool spared = g->fuel <= 0 || s->depth >= MAX_DEPTH || (s->level > 0 && one_in(g, 2));
    if (!(kind->compound && spared) && kind->add(s)) {
      left--;
      g->fuel--;
    }
  }
}

void add_block(Scope *s, unsigned length) {
  unsigned first = s->count, written = s->node->children->len;
  /* A long block is a kernel's sequential part, whose point is the regions in it. */
  if (length > 4) {
    add_statements(s, length / 2);
    if (!one_in(s->g, 4))
      add_region(s);
    length /= 2;
  }
  add_statements(s, length);
  if (s->count == first && (s->node->children->len == written || one_in(s->g, 2)))
    update(s);
  observe_locals(s, first);
}

void add_uniform_locals(Scope *s, Liberties may) {
  Scope alone = stable_scope(s);
  unsigned first = alone.count;
  alone.may = may;
  alone.depth++;
  declare_local(&alone);
  add_statements(&alone, 2);
  for (Place *p = alone.places + first; p < alone.places + alone.count; p++) {
    p->access = READ;
    add_place(s, *p);
  }
}
