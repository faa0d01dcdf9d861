/* The fields of each record, as tables. They drive setting up, copying, freeing, reading, writing
   and exporting, so a new field is one member and one row. */
#pragma once

#include "harness/results/results.h"

typedef enum {
  FIELD_TEXT,    /* char * */
  FIELD_NUMBER,  /* int64_t, not negative, or UNKNOWN */
  FIELD_FLAG,    /* bool */
  FIELD_CHOICE,  /* an enum, written by name */
  FIELD_SAMPLES, /* GArray of double */
  FIELD_GROUP,   /* a struct, written as an object */
  FIELD_INLINE,  /* a struct, whose fields are written beside its parent's */
} FieldKind;

typedef struct Field {
  const char *name; /* NULL ends a table */
  size_t offset;
  FieldKind kind;
  bool required;
  const char *const *choices;
  const struct Field *fields;
} Field;

extern const Field run_fields[], entry_fields[], device_kernel_fields[], figure_fields[],
    count_fields[];

#define FIELD(type, record, field) G_STRUCT_MEMBER(type, record, (field)->offset)

void fields_init(const Field *fields, void *record);
void fields_clear(const Field *fields, void *record);
void fields_copy(const Field *fields, void *to, const void *from);

/* For the reader, which fills a record before it knows the key. results_take owns the entry. */
Results *results_blank(void);
Entry *entry_new(void);
void entry_free(void *entry);
Entry *results_take(Results *results, Entry *entry);
DeviceKernel *entry_append_device_kernel(Entry *entry);
