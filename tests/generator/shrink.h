/* Makes a failing program small. */
#pragma once

#include "tests/generator/node.h"

/* Prunes the tree for as long as `fails`, which looks at the tree as it then is, returns true. */
void shrink(Node *root, bool (*fails)(void *context), void *context);
