/* The body of a region is a row of phases, with a barrier after each. In a phase, each place that
   the team owns belongs to one construct, so two constructs without a barrier between them split
   the places. */
#include "tests/generator/regions.h"

#include "tests/generator/calls.h"
#include "tests/generator/expressions.h"
#include "tests/generator/statements.h"

typedef struct {
  bool orphaned, nowait;
} Setting;

int odd_thread_count(Generator *g) {
  return PICK(g, int, 1, 2, 3, 5, 17, 31, 32, 33, 48, 64, 65, 97, 128, 160, 250);
}

Loop shared_loop(const Scope *s, bool of_teams) {
  unsigned trips = random_trips(s, of_teams);
  return new_loop(s, trips, PICK(s->g, unsigned, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3));
}

void add_collapse(const Scope *s, const Construct *c, const Loop *loop) {
  if (loop->nest > 1)
    add_clause(c, text(s->g, "collapse(%u)", loop->nest))->role = FIXED;
}

static void add_schedule(const Scope *s, Construct *c, bool may_order) {
  Generator *g = s->g;
  if (may_order && one_in(g, 10)) {
    add_clause(c, "ordered")->role = FIXED;
    c->powers |= ORDERS;
  }
  if (one_in(g, 2))
    return;
  const char *kind = PICK(g, const char *, "static", "static", "static", "dynamic", "dynamic",
                          "guided", "monotonic : dynamic", "simd : static", "auto", "runtime");
  bool chunked = !g_str_equal(kind, "auto") && !g_str_equal(kind, "runtime") && !one_in(g, 3);
  if (chunked)
    kind = text(g, "%s, %s", kind, amount(s, PICK(g, int, 1, 1, 2, 3, 7, 32, 200)));
  add_clause(c, text(g, "schedule(%s)", kind));
}

static Scope optional_scope(const Scope *s) {
  Scope statement = *s;
  statement.node = node_add(s->node, OPTIONAL, "", "");
  return statement;
}

static Construct worksharing(const Scope *s, const char *directive, Powers powers,
                             Setting setting) {
  Construct c = new_construct(s, directive, setting.orphaned ? 0 : powers);
  if (setting.nowait)
    add_clause(&c, "nowait");
  return c;
}

static void add_barrier(const Scope *s, Setting setting) {
  if (!setting.nowait)
    node_add(s->node, FIXED, "#pragma omp barrier\n", "");
}

static void loop_phase(const Scope *s, Setting setting) {
  Scope stable = stable_scope(s);
  unsigned trips = random_trips(s, false);
  Loop loop = new_loop(&stable, trips, PICK(s->g, unsigned, 1, 1, 1, 1, 2));
  bool simd = one_in(s->g, 12);
  Construct c =
      worksharing(s, simd ? "for simd" : "for", REDUCES | COPIES_IN | COPIES_OUT, setting);
  add_collapse(s, &c, &loop);
  add_schedule(s, &c, !simd);
  share_loop(s, &c, &loop, (Body){.may = simd ? 0 : s->may & ~MAY_SHARE_WORK, .length = 1});
}

static void strided_phase(const Scope *s, Setting setting) {
  if (s->g->open_shape) {
    loop_phase(s, setting);
    return;
  }
  Loop loop =
      strided_loop(s, random_trips(s, false), "omp_get_thread_num()", "omp_get_num_threads()");
  Construct c = new_construct(s, NULL, 0);
  share_loop(s, &c, &loop, (Body){.may = s->may & ~MAY_SHARE_WORK, .length = 1});
  add_barrier(s, setting);
}

static void add_lone_block(const Scope *s, Node *parent, const char *opening) {
  Scope block = inner_scope(s, node_add(parent, FIXED, opening, "}\n"));
  block.may &= ~MAY_SHARE_WORK;
  add_block(&block, 2);
}

static void single_phase(const Scope *s, Setting setting) {
  add_lone_block(s, worksharing(s, "single", 0, setting).statement, "{\n");
}

static void master_phase(const Scope *s, Setting setting) {
  add_lone_block(
      s, s->node,
      s->g->open_shape
          ? "#pragma omp master\n{\n"
          : PICK(s->g, const char *, "#pragma omp master\n{\n", "#pragma omp masked\n{\n",
                 "if (QUERY(omp_get_thread_num() == omp_get_num_threads() - 1, 1)) {\n"));
  add_barrier(s, setting);
}

static void sections_phase(const Scope *s, Setting setting) {
  Construct c = worksharing(s, "sections", REDUCES, setting);
  Scope rest = share_block(s, &c);
  for (unsigned left = 1 + below(s->g, 2); left > 0; left--) {
    Scope part = split_rights(&rest);
    add_lone_block(&part, rest.node, "#pragma omp section\n{\n");
  }
  add_lone_block(&rest, rest.node, "#pragma omp section\n{\n");
}

static void add_construct(const Scope *s, Setting setting) {
  typedef void Phase(const Scope *, Setting);
  Phase *phase = PICK(s->g, Phase *, loop_phase, loop_phase, loop_phase, loop_phase, loop_phase,
                      strided_phase, single_phase, single_phase, master_phase, sections_phase);
  s->g->fuel--;
  phase(s, setting);
}

/* Two static loops of one length deal their iterations alike, so the second may depend on the
   first with no barrier between. */
static bool add_aligned_loops(const Scope *s) {
  Generator *g = s->g;
  const Place *array = random_place(s, OWN, WORD_TYPE, 2);
  if (!array)
    return false;
  const char *count = amount(s, (int)MIN(array->length, affordable_trips(s)));
  const char *chunk = PICK(g, const char *, "", ", 1", ", 5");
  Scope stable = stable_scope(s);
  const char *loop = text(g, "for (int j = 0; j < %s; j++) %s[j] = %s[j] * 3 + j + @;", count,
                          array->name, array->name);
  emit(&stable,
       "#pragma omp for schedule(static%s) nowait\n%s\n#pragma omp for schedule(static%s)\n%s",
       chunk, loop, chunk, loop);
  return true;
}

/* Every thread reads what the team owns, before the next phase may change it. */
static void add_snapshot(Scope *s) { declare_value(s, expression(s), "#pragma omp barrier\n"); }

static void add_uniform_control(const Scope *s, bool orphaned) {
  Scope stable = stable_scope(s), body = inner_scope(s, s->node);
  if (one_in(s->g, 2))
    body.node = node_add(s->node, WRAPPER, expand(&stable, "if (@ % 4 != 1) {\n"), "}\n");
  else {
    Loop loop = new_loop(&stable, MIN(3, affordable_trips(s)), 1);
    open_loop(&body, &loop);
  }
  add_phases(&body, 2, orphaned);
}

static void add_phase(Scope *s, bool orphaned) {
  unsigned draw = below(s->g, 20);
  if (draw < 2) {
    add_snapshot(s);
    draw = below(s->g, 20);
  }
  Scope phase = optional_scope(s);
  if (draw < 3 && s->g->fuel > 0 && s->depth < 5) {
    add_uniform_control(&phase, orphaned);
    return;
  }
  if ((draw == 3 && add_aligned_loops(&phase)) || (draw / 2 == 2 && call_together(&phase)))
    return;
  if (draw >= 15) {
    Scope half = split_rights(&phase), first = optional_scope(&half);
    add_construct(&first, (Setting){orphaned, .nowait = true});
  }
  add_construct(&phase, (Setting){.orphaned = orphaned});
}

void add_phases(Scope *s, unsigned length, bool orphaned) {
  do
    add_phase(s, orphaned);
  while (--length > 0 && s->g->fuel > 0 && !one_in(s->g, 3));
}

/* Returns the bound on the team's size, or 0. */
static int add_fork_clauses(const Scope *outer, const Construct *c) {
  Generator *g = outer->g;
  /* Each team evaluates these, while other teams may be in the body already. */
  Scope readable = c->powers & ACROSS_TEAMS ? stable_scope(outer) : *outer, *s = &readable;
  if (one_in(g, g->open_shape ? 20 : 7))
    add_clause(c, s->on_host ? text(g, "if(parallel : %s)", amount(s, (int)below(g, 2)))
                             : expand(s, "if(parallel : @ % 3)"));
  if (g->threads)
    add_clause(c, text(g, "num_threads(%d)", g->threads));
  if (g->open_shape || !one_in(g, 4))
    return 0;
  int bound = odd_thread_count(g);
  add_clause(c, s->on_host || one_in(g, 2) ? text(g, "num_threads(%s)", amount(s, bound))
                                           : expand(s, text(g, "num_threads(1 + @ %% %d)", bound)))
      ->role = FIXED;
  return bound;
}

void add_parallel_block(const Scope *s, const Construct *c) {
  int bound = add_fork_clauses(s, c);
  Scope team = share_block(s, c);
  team.level++;
  team.may |= MAY_SHARE_WORK;
  if (one_in(s->g, 4))
    add_uniform_locals(&team, 0);
  if (bound)
    declare_value(&team, text(s->g, "QUERY(omp_get_num_threads() <= %d, 1)", bound), "");
  add_phases(&team, 3, false);
  if (one_in(s->g, 4)) {
    Scope last = optional_scope(&team);
    add_construct(&last, (Setting){.nowait = true});
  }
}

void add_parallel_loop(const Scope *s, Construct *c, const Loop *loop, bool simd) {
  add_collapse(s, c, loop);
  add_fork_clauses(s, c);
  add_schedule(s, c, !simd && !(c->powers & ACROSS_TEAMS));
  share_loop(s, c, loop,
             (Body){.may = simd ? 0 : MAY_ALL & ~MAY_SHARE_WORK & ~s->barred,
                    .levels = 1,
                    .length = s->on_host ? 3 : 2});
}

bool add_region(Scope *s) {
  if (!(liberties(s) & MAY_FORK))
    return false;
  Scope statement = optional_scope(s);
  statement.may = MAY_ALL & ~s->barred;
  if (one_in(s->g, 3) && !s->barred) {
    Construct c = new_construct(&statement, "parallel", FORKS | REDUCES | COPIES_IN);
    add_parallel_block(&statement, &c);
    return true;
  }
  Loop loop = shared_loop(&statement, false);
  bool simd = one_in(s->g, 12);
  Construct c = new_construct(&statement, simd ? "parallel for simd" : "parallel for",
                              FORKS | REDUCES | COPIES_IN | COPIES_OUT);
  add_parallel_loop(&statement, &c, &loop, simd);
  return true;
}

bool add_orphan(Scope *s) {
  if (!(liberties(s) & MAY_SHARE_WORK))
    return false;
  Scope statement = optional_scope(s);
  if (s->g->locks && one_in(s->g, 2)) {
    statement.may &= ~(MAY_LOCK | MAY_CALL | MAY_FORK);
    add_lone_block(&statement, statement.node, "#pragma omp critical\n{\n");
  } else if (!one_in(s->g, 4) || !call_together(&statement))
    add_construct(&statement, (Setting){.orphaned = true, .nowait = one_in(s->g, 4)});
  return true;
}
