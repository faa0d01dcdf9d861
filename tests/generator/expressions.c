#include "tests/generator/expressions.h"

#include <string.h>

const char *from_type(Generator *g, const Type *type, const char *value) {
  return type == WORD_TYPE ? value : text(g, "from_%s(%s)", type->tag, value);
}

const char *to_type(Generator *g, const Type *type, const char *word) {
  return type == WORD_TYPE ? word : text(g, "to_%s(%s)", type->tag, word);
}

const char *element(const Scope *s, const Place *place) {
  Generator *g = s->g;
  if (place->length == 0)
    return place->name;
  const Place *index = random_place(s, READ | OWN, WORD_TYPE, 0);
  if (!index || index->length || one_in(g, 4))
    return text(g, "%s[%u]", place->name, below(g, MIN(place->length, 3)));
  return text(g, "%s[%s %% %u]", place->name, index->name, place->length);
}

const char *address(const Scope *s, const Place *place) {
  return place->length ? place->name : text(s->g, "&%s", place->name);
}

const char *level(const Scope *s) {
  return text(s->g, s->in_helper ? "level + %u" : "%u", s->level);
}

const char *query(const Scope *s) {
  unsigned limit = below(s->g, 4);
  if (limit < s->g->limit_count) {
    s->g->limits[limit].clause->role = FIXED;
    return s->g->limits[limit].question;
  }
  const char *pattern = PICK(
      s->g, const char *, "omp_get_level(), $l", "omp_get_level(), $l",
      "omp_get_thread_num() < omp_get_num_threads(), 1",
      "omp_get_num_threads() <= omp_get_thread_limit(), 1",
      "omp_get_team_num() < omp_get_num_teams(), 1",
      "omp_get_ancestor_thread_num($l) == omp_get_thread_num(), 1",
      "omp_get_team_size($l) == omp_get_num_threads(), 1",
      "omp_get_team_size(0) + omp_get_ancestor_thread_num(0), 1", "omp_get_team_size($l + 1), -1",
      "omp_get_active_level() <= $l, 1", "!omp_in_parallel() == !omp_get_active_level(), 1",
      "$l > 0 || omp_get_num_threads() + omp_get_thread_num() + omp_in_parallel() == 1, 1");
  return text(s->g, "QUERY(%s)", replaced(s->g, pattern, "$l", level(s)));
}

static const char *leaf(const Scope *s) {
  const Place *place = random_place(s, READ | OWN, NULL, 0);
  if (!place || one_in(s->g, 12))
    return text(s->g, "%uu", 1 + below(s->g, 99));
  return from_type(s->g, place->type, element(s, place));
}

const char *expression(const Scope *s) {
  const char *left = leaf(s);
  const char *right = leaf(s);
  if (g_str_equal(left, right) || one_in(s->g, 4))
    return left;
  const char *joint = PICK(s->g, const char *, " + ", " ^ ", " - ", " * 5 + ", " / 8 + ");
  return text(s->g, "(%s%s%s)", left, joint, right);
}

const char *expand(const Scope *s, const char *pattern) {
  const char *mark = strchr(pattern, '@');
  if (!mark)
    return pattern;
  const char *value = expression(s);
  return text(s->g, "%.*s%s%s", (int)(mark - pattern), pattern, value, expand(s, mark + 1));
}
