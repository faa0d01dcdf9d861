/* Writes results as JSON, one entry a line, so that a diff of two files shows which changed. */
#include "common/output.h"
#include "harness/results/fields.h"

#include <math.h>

static json_t *samples_json(const GArray *samples) {
  json_t *array = json_array();
  for (guint i = 0; i < samples->len; i++) {
    double sample = g_array_index(samples, double, i);
    bool whole = sample == floor(sample) && fabs(sample) < 0x1p53;
    json_array_append_new(array, whole ? json_integer((json_int_t)sample) : json_real(sample));
  }
  return array;
}

static json_t *record_json(const Field *fields, const void *record);

/* NULL if the field has nothing to say. Text from a crashed program may not be UTF-8. */
static json_t *field_json(const Field *field, const void *record) {
  switch (field->kind) {
  case FIELD_TEXT: {
    const char *text = FIELD(char *, record, field);
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return json_string(valid);
  }
  case FIELD_NUMBER:
    return FIELD(int64_t, record, field) < 0 ? NULL : json_integer(FIELD(int64_t, record, field));
  case FIELD_FLAG:
    return FIELD(bool, record, field) ? json_true() : NULL;
  case FIELD_CHOICE:
    return json_string(field->choices[FIELD(unsigned, record, field)]);
  case FIELD_SAMPLES:
    return FIELD(GArray *, record, field)->len ? samples_json(FIELD(GArray *, record, field))
                                               : NULL;
  default:
    return record_json(field->fields, &FIELD(char, record, field));
  }
}

static json_t *record_json(const Field *fields, const void *record) {
  json_t *object = json_object();
  for (const Field *field = fields; field->name; field++) {
    json_auto_t *value = field_json(field, record);
    if (field->kind == FIELD_INLINE)
      json_object_update(object, value);
    else if (value && (field->kind != FIELD_GROUP || json_object_size(value)))
      json_object_set(object, field->name, value);
  }
  return object;
}

static json_t *entry_json(const Entry *entry) {
  json_t *object = record_json(entry_fields, entry);
  if (entry->device_kernels->len) {
    json_t *kernels = json_array();
    for (guint i = 0; i < entry->device_kernels->len; i++)
      json_array_append_new(kernels,
                            record_json(device_kernel_fields, entry->device_kernels->pdata[i]));
    json_object_set_new(object, "device_kernels", kernels);
  }
  return object;
}

static int append(const char *bytes, size_t size, void *text) {
  g_string_append_len(text, bytes, (gssize)size);
  return 0;
}

static GString *results_to_json(const Results *results) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "{\"format\": \"%s\", \"version\": %d,\n\"run\": ", RESULTS_FORMAT,
                  RESULTS_VERSION);
  json_auto_t *run = record_json(run_fields, results);
  json_dump_callback(run, append, text, JSON_INDENT(2));
  g_string_append(text, ",\n\"entries\": [");
  for (guint i = 0; i < results->entries->len; i++) {
    json_auto_t *entry = entry_json(results->entries->pdata[i]);
    g_string_append(text, i ? ",\n" : "\n");
    json_dump_callback(entry, append, text, JSON_COMPACT);
  }
  return g_string_append(text, "\n]}\n");
}

bool results_save(const Results *results, const char *path, GError **error) {
  g_autoptr(GString) text = results_to_json(results);
  return write_output(path, text->str, text->len, error);
}
