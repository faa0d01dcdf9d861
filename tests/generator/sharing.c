#include "tests/generator/sharing.h"

#include "tests/generator/expressions.h"
#include "tests/generator/regions.h"
#include "tests/generator/statements.h"

#include <string.h>

/* What becomes of an owned place. */
typedef enum { KEEP, SLICE, SHARE, LOCK, UPDATE, COMBINE, LAST, BORROW, ORDER } Fate;

typedef struct {
  const Construct *construct;
  const Loop *loop; /* NULL for a block */
  const char *iteration;
  Scope body;
  Node *epilogue;         /* the end of the loop's body */
  uint64_t read, written; /* the objects dealt with so far */
} Division;

Construct new_construct(const Scope *s, const char *directive, Powers powers) {
  Node *statement = node_add(s->node, FIXED, "", "");
  const char *pragma = directive ? text(s->g, "#pragma omp %s", directive) : "";
  return (Construct){powers, statement, node_add(statement, FIXED, pragma, directive ? "\n" : "")};
}

Node *add_clause(const Construct *c, const char *clause) {
  Node *node = node_add(c->directive, OPTIONAL, " ", "");
  node->closing = clause;
  return node;
}

/* A clause that stays as long as the body mentions the variable. */
static Node *add_data_clause(Division *d, const char *clause, const char *item) {
  Generator *g = d->body.g;
  Node *node = add_clause(d->construct, text(g, "%s%s)", clause, item));
  node->role = NAMING;
  node->name = text(g, "%.*s", (int)strcspn(item, "["), item);
  node->extent = d->body.node;
  return node;
}

static bool is_private_word(const Place *p) {
  return p->form == VARIABLE && p->type == WORD_TYPE && p->length == 0;
}

/* The body of a simd loop, whose iterations run side by side within one thread. */
static bool in_lanes(const Division *d) { return d->body.may == 0; }

static bool suits(const Division *d, const Place *p, Fate fate) {
  Powers powers = d->construct->powers;
  switch (fate) {
  case KEEP:
    return !d->loop;
  case SLICE:
    return d->loop && p->length >= d->loop->trips;
  case SHARE:
    return true;
  case LOCK:
    return d->body.g->locks && !(powers & ACROSS_TEAMS) && d->body.may & MAY_LOCK;
  case UPDATE:
    return p->op->atomic && d->body.may & MAY_ATOMIC;
  case COMBINE:
    return powers & REDUCES && p->form != EXPRESSION;
  case LAST:
    return powers & COPIES_OUT && d->loop && d->loop->never_empty && p->form == VARIABLE &&
           p->length == 0;
  case BORROW:
    return powers & COPIES_IN && d->loop && !in_lanes(d) && is_private_word(p) && !p->mapped;
  case ORDER:
    return powers & ORDERS;
  }
  return false;
}

static Fate choose_fate(Division *d, const Place *p, bool must_write) {
  for (int attempt = 0; attempt < 50; attempt++) {
    Fate fate = PICK(d->body.g, Fate, KEEP, KEEP, KEEP, KEEP, KEEP, KEEP, KEEP, KEEP, SLICE, SLICE,
                     SLICE, SLICE, SLICE, SLICE, SLICE, SLICE, SHARE, SHARE, SHARE, SHARE, LOCK,
                     LOCK, UPDATE, COMBINE, COMBINE, LAST, LAST, BORROW, ORDER, ORDER, ORDER);
    if (p->length == 0 && one_in(d->body.g, 3))
      fate = COMBINE;
    if (suits(d, p, fate) && !(must_write && (fate == SHARE || fate == BORROW)))
      return fate;
  }
  return SHARE;
}

/* Each iteration owns a run of the array's elements. */
static void slice(Division *d, Place *p) {
  Generator *g = d->body.g;
  unsigned width = p->length / d->loop->trips;
  p->form = EXPRESSION;
  if (width == 1 || (!(d->construct->powers & ACROSS_TEAMS) && one_in(g, 2))) {
    p->name = text(g, "%s[%s]", p->name, d->iteration);
    p->length = 0;
    return;
  }
  p->name = text(g, "(%s + %s * %u)", p->name, d->iteration, width);
  p->length = width;
  if (one_in(g, 3))
    return;
  const char *name = fresh_name(g, "s");
  node_add_naming(
      d->body.node, name,
      text(g, "%s *%s%s = %s;\n", p->type->name, one_in(g, 3) ? "restrict " : "", name, p->name));
  p->name = name;
  p->form = POINTER;
}

static void list_reduction(Division *d, const Place *p) {
  add_data_clause(d, text(d->body.g, "reduction(%s : ", p->op->name), p->listed);
}

/* A scalar or short array is reduced whole, and any other array by a section. */
static void combine(Division *d, Place *p) {
  Generator *g = d->body.g;
  p->access = REDUCE;
  p->listed = p->name;
  if (p->form == POINTER || p->length > 5) {
    unsigned length = 1 + below(g, MIN(p->length, 4));
    unsigned first = below(g, MIN(p->length - length, 2) + 1);
    p->listed = text(g, "%s[%u : %u]", p->name, first, length);
    p->name = text(g, "(%s + %u)", p->name, first);
    p->length = length;
  }
  list_reduction(d, p);
}

/* Each iteration starts by setting its copy. */
static void keep_last(Division *d, Place *p) {
  Generator *g = d->body.g;
  Node *clause = add_data_clause(d, "lastprivate(", p->name);
  const char *value = to_type(g, p->type, text(g, "%s * 9 + @", d->iteration));
  Node *start = emit(&d->body, "%s = %s;", p->name, value);
  start->role = FIXED;
  start->needs = clause;
  p->mapped = false;
}

/* Each iteration changes its copy and changes it back, so the sequential form needs no copy. */
static void borrow(Division *d, Place *p) {
  Node *clause = add_data_clause(d, "firstprivate(", p->name);
  const char *toggle = text(d->body.g, "%s ^= %s + 1;\n", p->name, d->iteration);
  node_add(d->body.node, FIXED, toggle, "")->needs = clause;
  node_add(d->epilogue, FIXED, toggle, "")->needs = clause;
  p->access = READ;
}

static void share_reading(Division *d, Place p) {
  Powers copying = FORKS | COPIES_IN;
  if ((d->construct->powers & copying) == copying && p.form == VARIABLE && !p.mapped &&
      p.length < 8 && one_in(d->body.g, 4))
    add_data_clause(d, "firstprivate(", p.name);
  p.access = READ;
  d->read |= p.objects;
  add_place(&d->body, p);
}

static void divide_owned(Division *d, Place p) {
  p.op = random_operator(d->body.g, p.type);
  Fate fate = p.objects & d->read ? SHARE : choose_fate(d, &p, !d->written);
  if (fate == SHARE) {
    share_reading(d, p);
    return;
  }
  if (fate == SLICE)
    slice(d, &p);
  else if (fate == COMBINE)
    combine(d, &p);
  else if (fate == LAST)
    keep_last(d, &p);
  else if (fate == BORROW)
    borrow(d, &p);
  else if (fate != KEEP)
    p.access = fate == LOCK ? CRITICAL : fate == UPDATE ? ATOMIC : ORDERED;
  d->written |= p.objects;
  add_place(&d->body, p);
}

static void inherit(Division *d, const Place *p) {
  Powers powers = d->construct->powers;
  if (p->access == READ)
    share_reading(d, *p);
  else if (p->access != REDUCE || !(powers & FORKS || in_lanes(d)))
    add_place(&d->body, *p);
  else if (powers & FORKS && powers & (REDUCES | REDUCES_AGAIN)) {
    list_reduction(d, p);
    add_place(&d->body, *p);
  }
}

/* Owned places go first, from a random one on. Of places that overlap a written one, only it
   stays in sight. */
static void divide(Division *d, const Scope *s) {
  const Place *favoured = random_place(s, OWN, NULL, d->loop ? d->loop->trips : 1);
  unsigned first = favoured && !one_in(s->g, 4) ? (unsigned)(favoured - s->places)
                                                : below(s->g, MAX(s->count, 1));
  for (unsigned i = 0; i < s->count; i++) {
    const Place *p = &s->places[(first + i) % s->count];
    if (p->access == OWN && !(p->objects & d->written))
      divide_owned(d, *p);
  }
  for (const Place *p = s->places; p < s->places + s->count; p++)
    if (p->access & (READ | ACCUMULATE) && !(p->objects & d->written))
      inherit(d, p);
}

static Division new_division(const Scope *s, const Construct *c) {
  Division d = {.construct = c, .body = inner_scope(s, c->statement)};
  d.body.count = 0;
  d.body.on_host = false;
  return d;
}

Scope share_block(const Scope *s, const Construct *c) {
  Division d = new_division(s, c);
  d.body.node = node_add(c->statement, FIXED, "{\n", "}\n");
  divide(&d, s);
  return d.body;
}

static void add_ordered_block(const Scope *s) {
  Scope block = inner_scope(s, node_add(s->node, OPTIONAL, "#pragma omp ordered\n{\n", "}\n"));
  block.may &= ~MAY_SHARE_WORK;
  for (Place *p = block.places; p < block.places + block.count; p++)
    p->access = p->access == ORDERED ? OWN : p->access == READ ? READ : 0;
  add_block(&block, 1);
}

/* So that each reduction and atomic variable is put to work. */
static void use_accumulators(const Scope *s) {
  for (const Place *p = s->places; p < s->places + s->count; p++)
    if (p->access & ACCUMULATE && !node_mentions(s->node, p->name) &&
        (p->access == REDUCE || one_in(s->g, 2))) {
      Scope only = *s;
      only.places[0] = *p;
      only.places[p - s->places] = s->places[0];
      observe(&only, 1, expression(s));
    }
}

void share_loop(const Scope *s, const Construct *c, const Loop *loop, Body body) {
  Division d = new_division(s, c);
  d.loop = loop;
  d.body.may = body.may;
  d.iteration = open_loop(&d.body, loop);
  d.epilogue = node_add(NULL, FIXED, "", "");
  divide(&d, s);
  add_value(&d.body, d.iteration);
  d.body.level += body.levels;
  if (!body.is_one_region || !add_region(&d.body))
    add_block(&d.body, body.length);
  use_accumulators(&d.body);
  if (c->powers & ORDERS)
    add_ordered_block(&d.body);
  g_ptr_array_add(d.body.node->children, d.epilogue);
}

Scope split_rights(Scope *s) {
  Scope other = *s;
  for (unsigned i = 0; i < s->count; i++)
    if (s->places[i].access == OWN)
      (one_in(s->g, 2) ? s : &other)->places[i].access = 0;
  return other;
}
