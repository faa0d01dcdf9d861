#include "tests/generator/loops.h"

#include "tests/generator/expressions.h"

typedef struct {
  const char *type, *first;
} Counter;

const char *amount(const Scope *s, int value) {
  Generator *g = s->g;
  if (s->in_helper || one_in(g, 3))
    return text(g, "%d", value);
  const char *name = fresh_name(g, "n");
  node_add_naming(g->host, name, text(g, "int %s = at_run_time(%d);\n", name, value))->extent =
      g->root;
  return name;
}

unsigned random_trips(const Scope *s, bool of_teams) {
  Generator *g = s->g;
  unsigned trips = PICK(g, unsigned, 1, 2, 3, 7, 16, 31, 33, 50, 64, 129, 150, 300, 1100);
  if (of_teams && g->open_shape)
    trips = PICK(g, unsigned, 5, 32, 33, 47, 64, 70);
  else if (of_teams)
    trips = g->scale > 1 ? 18 * g->scale : PICK(g, unsigned, 1, 2, 2, 3, 3, 4, 5, 7);
  else if (s->on_host)
    trips = MAX(trips, PICK(g, unsigned, 1, 40, 140, 270)) * g->scale;
  unsigned longest = 0;
  for (unsigned i = 0; i < s->count; i++)
    longest = MAX(longest, s->places[i].access == OWN ? s->places[i].length : 0);
  if (longest && !one_in(g, 4))
    trips = MIN(trips, longest);
  return MIN(trips, affordable_trips(s));
}

/* An int of at most `most`. Clears *never_empty if it may be 0. */
static const char *trip_count(const Scope *s, unsigned most, bool *never_empty) {
  Generator *g = s->g;
  if (one_in(g, 30)) {
    *never_empty = false;
    return amount(s, 0);
  }
  if (s->on_host || !one_in(g, 3))
    return amount(s, (int)most);
  unsigned least = PICK(g, unsigned, 0, 1, (most + 1) / 2);
  *never_empty &= least > 0;
  const char *name = fresh_name(g, "n");
  node_add_naming(
      s->node, name,
      expand(s, text(g, "const int %s = %u + (int)(@ %% %u);\n", name, least, most - least + 1)));
  return name;
}

/* Sets *number to the iteration's, counted from 0. */
static const char *header(Generator *g, const char *count, const char **number) {
  const char *i = fresh_name(g, "i");
  if (one_in(g, 2)) {
    *number = i;
    return text(g, "for (%s %s = 0; %s < %s; %s++)", PICK(g, const char *, "int", "int", "long"), i,
                i, count, i);
  }
  Counter c = PICK(g, Counter, {"int", "-40"}, {"int", "1"}, {"unsigned", "2147483600u"},
                   {"unsigned", "4000000000u"}, {"long", "-4294967300"}, {"long", "2147483600"},
                   {"size_t", "9223372036854775800u"}, {"uint64_t", "5000000000u"});
  int stride = PICK(g, int, 1, 1, 2, 3, 7);
  char sign = PICK(g, char, '+', '-');
  const char *relation = sign == '+' ? "<" : ">", *inclusive = "";
  if (one_in(g, 3)) {
    relation = text(g, "%s=", relation);
    inclusive = sign == '+' ? " - 1" : " + 1";
  } else if (stride == 1 && one_in(g, 3))
    relation = "!=";
  *number = sign == '+' ? text(g, "(%s - %s) / %d", i, c.first, stride)
                        : text(g, "(%s - %s) / %d", c.first, i, stride);
  return text(g, "for (%s %s = %s; %s %s (%s)%s %c %d * %s%s; %s %c= %d)", c.type, i, c.first, i,
              relation, c.type, c.first, sign, stride, count, inclusive, i, sign, stride);
}

Loop new_loop(const Scope *s, unsigned trips, unsigned nest) {
  Generator *g = s->g;
  Loop loop = {.headers = "", .trips = 1, .nest = nest, .never_empty = true};
  for (unsigned left = nest; left > 0; left--) {
    unsigned most = trips / loop.trips;
    if (left > 1)
      most = 1 + below(g, MIN(most, 7));
    const char *number, *line = header(g, trip_count(s, most, &loop.never_empty), &number);
    loop.headers = text(g, "%s%s%s\n", loop.headers, line, left > 1 ? "" : " {");
    loop.number = loop.number ? text(g, "(%s) * %u + %s", loop.number, most, number) : number;
    loop.trips *= most;
  }
  return loop;
}

Loop strided_loop(const Scope *s, unsigned trips, const char *number, const char *count) {
  const char *i = fresh_name(s->g, "i");
  return (Loop){.headers =
                    text(s->g, "for (int %s = QUERY(%s, 0); %s < %s; %s += QUERY(%s, 1)) {\n", i,
                         number, i, amount(s, (int)trips), i, count),
                .number = i,
                .trips = trips,
                .nest = 1};
}

const char *open_loop(Scope *s, const Loop *loop) {
  s->node = node_add(s->node, FIXED, loop->headers, "}\n");
  s->repeats *= loop->trips;
  return declare_value(s, loop->number, "");
}
