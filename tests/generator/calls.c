/* Every helper has one signature. It owns `out` and reads `in`, which may overlap unless they are
   restrict. It is told its caller's level, and how much deeper it may recurse. */
#include "tests/generator/calls.h"

#include "tests/generator/expressions.h"
#include "tests/generator/memory.h"
#include "tests/generator/regions.h"
#include "tests/generator/statements.h"

#define PARAMETERS "uint32_t *%sout, const uint32_t *%sin, uint32_t x, int level, int depth"

enum { IN_LENGTH = 4, SHARED_REPEATS = 40 };

typedef struct {
  const char *name;
  unsigned length;  /* of `out` */
  unsigned repeats; /* the calls that its cost allows for */
  Liberties may;
  bool together, disjoint;
} Helper;

static void add_recursion(Scope *s, const Helper *h) {
  const char *fork = h->may == (MAY_ALL & ~MAY_SHARE_WORK) && one_in(s->g, 2)
                         ? "#pragma omp parallel num_threads(3)\n#pragma omp single\n"
                         : "";
  emit(s, "if (depth > 0) {\n%sresult += %s(out, in, @, level + %d, depth - 1);\n}", fork, h->name,
       *fork != 0);
}

static void add_helper_body(Scope *s, const Helper *h) {
  if (h->together) {
    add_phases(s, 2, true);
    return;
  }
  add_place(s, (Place){"result", VARIABLE, WORD_TYPE, 0, fresh_object(s->g), .access = OWN});
  unsigned first = s->count;
  bool recursive = one_in(s->g, 4);
  s->repeats *= recursive ? 3 : 1;
  if (s->g->fuel > -3 && one_in(s->g, 2))
    add_region(s);
  add_statements(s, 2);
  if (recursive)
    add_recursion(s, h);
  add_block(s, 1);
  observe_locals(s, first);
}

/* Defines a helper that fits the request, and is likely to fit other callers too. */
static Helper *define_helper(Generator *g, Helper request) {
  Helper *h = g_memdup2(&request, sizeof request);
  g_ptr_array_add(g->owned, h);
  h->name = text(g, "%s_%u", fresh_name(g, "helper"), g->seed);
  h->disjoint = request.disjoint && (h->together || one_in(g, 2));
  if (!one_in(g, 4)) {
    h->length = MIN(h->length, 8);
    h->repeats = MAX(h->repeats, SHARED_REPEATS);
    h->may &= h->together ? MAY_ALL : ~MAY_SHARE_WORK;
  }
  const char *qualifier = h->disjoint && !h->together ? "restrict " : "";
  const char *opening =
      text(g, "static %suint32_t %s(" PARAMETERS ") {\nuint32_t result = x;\n",
           one_in(g, 4) ? "__attribute__((noinline)) " : "", h->name, qualifier, qualifier);
  Node *function = node_add(NULL, NAMING, opening, "return result;\n}\n\n");
  function->name = h->name;
  function->extent = g->root;

  Scope s = {.g = g, .node = function, .may = h->may, .repeats = h->repeats, .in_helper = true};
  s.barred = MAY_ALL & ~h->may & MAY_QUERY;
  uint64_t out = fresh_object(g), in = h->disjoint ? fresh_object(g) : out;
  add_place(&s, (Place){"in", POINTER, WORD_TYPE, IN_LENGTH, in, .access = READ});
  add_value(&s, "x");
  add_place(&s, (Place){"out", POINTER, WORD_TYPE, h->length, out, .access = OWN});
  g->fuel--;
  add_helper_body(&s, h);
  g_ptr_array_add(g->file->children, function);
  g_ptr_array_add(g->helpers, h);
  return h;
}

static bool fits(const Helper *h, Helper request) {
  return h->together == request.together && h->length <= request.length &&
         !(h->may & ~request.may) && (request.disjoint || !h->disjoint) &&
         request.repeats <= 8 * h->repeats;
}

static const Helper *find_helper(Generator *g, Helper request, const Helper *other_than) {
  for (unsigned i = 0; i < g->helpers->len; i++) {
    const Helper *h = g->helpers->pdata[i];
    if (h != other_than && fits(h, request) && !one_in(g, 6))
      return h;
  }
  return define_helper(g, request);
}

static const char *indirect_callee(const Scope *s, const Helper *a, const Helper *b) {
  Generator *g = s->g;
  if (one_in(g, 2))
    return text(g, "(@ %% 2 ? %s : %s)", a->name, b->name);
  const char *table = text(g, "%s_%u", fresh_name(g, "table"), g->seed);
  node_add_naming(g->file, table,
                  text(g,
                       "#pragma omp begin declare target\n"
                       "uint32_t (*%s[])(" PARAMETERS ") = {%s, %s};\n"
                       "#pragma omp end declare target\n\n",
                       table, "", "", a->name, b->name))
      ->extent = g->root;
  return text(g, "%s[@ %% 2]", table);
}

static const char *call_text(const Scope *s, const char *callee, const Place *out,
                             const Place *in) {
  const char *depth = PICK(s->g, const char *, "2", "(int)(@ % 3)");
  return expand(
      s, text(s->g, "%s(%s, %s, @, %s, %s)", callee, address(s, out), in->name, level(s), depth));
}

bool call(Scope *s) {
  Generator *g = s->g;
  if (!(s->may & MAY_CALL))
    return false;
  const Place *out = one_in(g, 4) ? NULL : random_place(s, OWN, WORD_TYPE, 0);
  out = out ? out : declare_words(s, 8);
  const Place *in = random_place(s, READ | OWN, WORD_TYPE, IN_LENGTH);
  in = in ? in : declare_words(s, IN_LENGTH);
  if (!out || !in)
    return false;
  Helper request = {.length = MAX(out->length, 1),
                    .repeats = s->repeats,
                    .may = liberties(s),
                    .disjoint = !(out->objects & in->objects)};
  const Helper *h = find_helper(g, request, NULL);
  const char *callee = one_in(g, 5) ? indirect_callee(s, h, find_helper(g, request, h)) : h->name;
  declare_value(s, call_text(s, callee, out, in), "");
  return true;
}

bool call_together(Scope *s) {
  Scope stable = stable_scope(s);
  const Place *out = random_place(s, OWN, WORD_TYPE, 1);
  const Place *in = random_place(&stable, READ, WORD_TYPE, IN_LENGTH);
  if (!out || !in || !(s->may & MAY_CALL) || s->g->fuel <= 0)
    return false;
  Helper request = {.length = out->length,
                    .repeats = s->repeats,
                    .may = s->may,
                    .together = true,
                    .disjoint = true};
  emit(s, "%s;", call_text(&stable, find_helper(s->g, request, NULL)->name, out, in));
  return true;
}
