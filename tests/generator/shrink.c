/* Greedy, from the outside in, so that one test can remove a whole construct. Each test is a build
   and a run, so the names that nothing uses any more go together, in one test. */
#include "tests/generator/shrink.h"

typedef struct {
  bool (*fails)(void *context);
  void *context;
  Node *root;
  bool progress;
} Shrinker;

static bool attempt(Shrinker *s, bool *edit) {
  *edit = true;
  *edit = s->fails(s->context);
  s->progress |= *edit;
  return *edit;
}

static bool is_unused(Node *node) {
  node->removed = true;
  bool unused = !node_mentions(node->extent, node->name);
  node->removed = false;
  return unused;
}

/* From the end, since a use follows its declaration. */
static void remove_unused(Node *node, GPtrArray *removed) {
  if (!node_is_present(node))
    return;
  if (node->role == NAMING && is_unused(node)) {
    node->removed = true;
    g_ptr_array_add(removed, node);
  }
  for (unsigned i = node->children->len; i-- > 0;)
    remove_unused(node->children->pdata[i], removed);
}

/* False if the failure needs one of them: a declaration can have side effects. */
static bool remove_all_unused(Shrinker *s) {
  g_autoptr(GPtrArray) removed = g_ptr_array_new();
  for (unsigned before = ~0u; removed->len != before; remove_unused(s->root, removed))
    before = removed->len;
  if (removed->len == 0 || s->fails(s->context))
    return true;
  for (unsigned i = 0; i < removed->len; i++)
    ((Node *)removed->pdata[i])->removed = false;
  return false;
}

static void prune(Shrinker *s, Node *node, bool names) {
  if (!node_is_present(node))
    return;
  bool removable = names ? node->role == NAMING && is_unused(node)
                         : node->role == OPTIONAL || (node->role == WRAPPER && !node->unwrapped);
  if (removable && attempt(s, &node->removed))
    return;
  if (removable && node->role == WRAPPER)
    attempt(s, &node->unwrapped);
  for (unsigned i = node->children->len; i-- > 0;)
    prune(s, node->children->pdata[i], names);
  /* The host's function is pruned before the helpers, most of which then go unseen. */
  if (!names && node == s->root->children->pdata[s->root->children->len - 1])
    remove_all_unused(s);
}

void shrink(Node *root, bool (*fails)(void *context), void *context) {
  Shrinker s = {fails, context, root, true};
  while (s.progress) {
    s.progress = false;
    prune(&s, root, false);
    if (!remove_all_unused(&s))
      prune(&s, root, true);
  }
}
