/* Statements about memory. Each returns false, and adds nothing, if the scope has no room for it.
 */
#pragma once

#include "tests/generator/scope.h"

/* A scalar, an array or a struct. */
bool declare_local(Scope *s);

/* A local array of uint32_t. */
const Place *declare_words(Scope *s, unsigned length);

/* A second way to a place: a pointer, a choice of two, or a pointer kept in a struct. */
bool declare_alias(Scope *s);

/* An atomic or volatile access to a place that the scope owns. */
bool own_atomically(Scope *s);

/* memcpy, memmove, memset or the assignment of a struct. */
bool move_block(Scope *s);

/* A plain loop over arrays, whose iterations may or may not depend on each other. */
bool sweep(Scope *s);

/* A block of statements between malloc and free. */
bool allocate(Scope *s);
