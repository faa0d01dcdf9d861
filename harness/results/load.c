/* Reads a results file, and checks every field against its table. Fields that no table has are
   passed over, so a release can add one without a new version. */
#include "common/error.h"
#include "harness/results/document.h"
#include "harness/results/fields.h"

static bool read_record(const Field *fields, const json_t *object, void *record, GError **error);

static bool read_samples(const json_t *array, GArray *samples) {
  g_array_set_size(samples, (guint)json_array_size(array));
  for (guint i = 0; i < samples->len; i++) {
    const json_t *item = json_array_get(array, i);
    double sample = g_array_index(samples, double, i) = json_number_value(item);
    if (!json_is_number(item) || sample < 0 || sample > 1e18)
      return false;
  }
  return json_is_array(array);
}

static bool read_choice(const Field *field, const json_t *value, void *record, GError **error) {
  for (unsigned i = 0; field->choices[i]; i++)
    if (!g_strcmp0(json_string_value(value), field->choices[i])) {
      FIELD(unsigned, record, field) = i;
      return true;
    }
  g_autofree char *choices = g_strjoinv(", ", (char **)field->choices);
  return fail(error, "\"%s\" must be one of %s", field->name, choices);
}

static bool read_field(const Field *field, const json_t *value, void *record, GError **error) {
  switch (field->kind) {
  case FIELD_TEXT:
    FIELD(char *, record, field) = g_strdup(json_string_value(value));
    return json_is_string(value) || fail(error, "\"%s\" must be text in quotes", field->name);
  case FIELD_NUMBER: {
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > 0x1p62 ||
        number != (double)(int64_t)number)
      return fail(error, "\"%s\" must be a whole number, not negative", field->name);
    FIELD(int64_t, record, field) =
        json_is_integer(value) ? json_integer_value(value) : (int64_t)number;
    return true;
  }
  case FIELD_FLAG:
    FIELD(bool, record, field) = json_is_true(value);
    return json_is_boolean(value) || fail(error, "\"%s\" must be true or false", field->name);
  case FIELD_CHOICE:
    return read_choice(field, value, record, error);
  case FIELD_SAMPLES:
    return read_samples(value, FIELD(GArray *, record, field)) ||
           fail(error, "\"%s\" must be a list of times, none negative", field->name);
  default:
    if (!json_is_object(value))
      return fail(error, "\"%s\" must be an object", field->name);
    return read_record(field->fields, value, &FIELD(char, record, field), error);
  }
}

static bool read_record(const Field *fields, const json_t *object, void *record, GError **error) {
  if (!json_is_object(object))
    return fail(error, "an object is expected");
  for (const Field *field = fields; field->name; field++) {
    const json_t *value =
        field->kind == FIELD_INLINE ? object : json_object_get(object, field->name);
    if (value && !json_is_null(value)) {
      if (!read_field(field, value, record, error))
        return false;
    } else if (field->required) {
      return fail(error, "\"%s\" is missing", field->name);
    }
  }
  return true;
}

static bool read_entry(const json_t *object, const Results *results, Entry *entry, GError **error) {
  if (!read_record(entry_fields, object, entry, error))
    return false;
  if (results_find(results, entry->kernel, entry->size, entry->variant))
    return fail(error, "%s at size %s as %s is there twice", entry->kernel, entry->size,
                entry->variant);
  const json_t *kernels = json_object_get(object, "device_kernels");
  if (kernels && !json_is_null(kernels) && !json_is_array(kernels))
    return fail(error, "\"device_kernels\" must be a list");
  for (size_t i = 0; i < json_array_size(kernels); i++)
    if (!read_record(device_kernel_fields, json_array_get(kernels, i),
                     entry_append_device_kernel(entry), error)) {
      g_prefix_error(error, "device kernel %zu: ", i + 1);
      return false;
    }
  return true;
}

static bool read_results(const json_t *root, Results *results, GError **error) {
  if (!document_is(root, RESULTS_FORMAT))
    return fail(error, "holds %s data, not the results of a run",
                json_string_value(json_object_get(root, "format")));
  if (!read_record(run_fields, json_object_get(root, "run"), results, error)) {
    g_prefix_error(error, "in \"run\": ");
    return false;
  }
  const json_t *entries = json_object_get(root, "entries");
  if (!json_is_array(entries))
    return fail(error, "\"entries\" must be a list");
  for (size_t i = 0; i < json_array_size(entries); i++) {
    Entry *entry = entry_new();
    if (!read_entry(json_array_get(entries, i), results, entry, error)) {
      entry_free(entry);
      g_prefix_error(error, "entry %zu: ", i + 1);
      return false;
    }
    results_take(results, entry);
  }
  return true;
}

Results *results_from_document(const json_t *document, const char *path, GError **error) {
  g_autoptr(Results) results = results_blank();
  if (read_results(document, results, error))
    return g_steal_pointer(&results);
  g_prefix_error(error, "%s: ", path);
  return NULL;
}

Results *results_load(const char *path, GError **error) {
  json_auto_t *document = document_load(path, NULL, error);
  return document ? results_from_document(document, path, error) : NULL;
}
