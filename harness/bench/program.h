/* A subject built as one variant, and what its file says of it. */
#pragma once

#include "harness/bench/subjects.h"
#include "harness/bench/variants.h"
#include "harness/results/results.h"
#include "kernels/kernel.h"

typedef struct {
  const Subject *subject;
  const Variant *variant;
  char *path;        /* the executable */
  char *error;       /* why there is none; what follows is then unset */
  char *digest;      /* of the whole file */
  char *identity;    /* equal for programs with the same device images and the same launches */
  json_t *resources; /* of each device kernel, as common/embedded.h describes */
  KernelInfo info;   /* zeros for a whole program */
} Program;

Program *program_new(const Subject *subject, const Variant *variant);
void program_free(void *data);

/* Reads the file at `path`, and fills in the rest or `error`. */
void program_inspect(Program *program, const char *arch);

/* Raises the registers, shared memory and stack in `figures` to those of a device kernel. */
void program_add_resources(const Program *program, const char *kernel, Figures *figures);

/* The index of the first of the programs with the same identity as this one, which may be it. */
guint first_identical(GPtrArray *programs, guint index);
