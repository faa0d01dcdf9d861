/* Expressions. They have the type uint32_t and no side effects, and read what the scope may. */
#pragma once

#include "tests/generator/scope.h"

const char *expression(const Scope *s);

/* The text with each @ replaced by an expression of its own, from left to right. */
const char *expand(const Scope *s, const char *pattern);

/* An lvalue: the place itself, or one of its elements. */
const char *element(const Scope *s, const Place *place);

/* The place's address, or that of its first element. */
const char *address(const Scope *s, const Place *place);

const char *from_type(Generator *g, const Type *type, const char *value);
const char *to_type(Generator *g, const Type *type, const char *word);

/* What omp_get_level() returns here. */
const char *level(const Scope *s);

/* A question to the runtime whose answer does not depend on the launch shape. */
const char *query(const Scope *s);
