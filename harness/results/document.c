/* Reads a data file as far as its format and version, and says what is wrong if it cannot. */
#include "harness/results/document.h"

#include "common/error.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

static bool read_text(const char *path, GString *text, GError **error) {
  enum { CHUNK = 1 << 18 };
  int file = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return fail(error, "%s", g_strerror(errno));
  ssize_t got;
  do {
    size_t size = text->len;
    got = read(file, g_string_set_size(text, size + CHUNK)->str + size, CHUNK);
    g_string_truncate(text, size + MAX(got, 0));
  } while (got > 0 && text->len >> 20 < DOCUMENT_MIB_LIMIT);
  int cause = errno;
  close(file);
  if (got > 0)
    return fail(error, "larger than the limit of %d MiB", DOCUMENT_MIB_LIMIT);
  return !got || fail(error, "%s", g_strerror(cause));
}

/* Parsing is nearly all of the time that a long history takes, and it needs one variant in twenty.
   results_save puts each entry on a line of its own, so such lines can be emptied first. A file
   laid out in any other way has no such lines, and is parsed whole. */
static void drop_other_variants(GString *text, const char *variant) {
  static const char opening[] = "{\"kernel\":\"", key[] = "\"variant\":\"";
  json_auto_t *name = json_string(variant);
  g_autofree char *quoted = json_dumps(name, JSON_ENCODE_ANY);
  g_autofree char *wanted = g_strconcat("\"variant\":", quoted, NULL);
  char *to = text->str, *end = text->str + text->len;
  for (char *line = to, *next; line < end; line = next) {
    char *newline = memchr(line, '\n', end - line);
    next = newline ? newline + 1 : end;
    size_t size = next - line;
    if (size > sizeof opening && !memcmp(line, opening, sizeof opening - 1) &&
        !memcmp(next - 3, "},\n", 3) && memmem(line, size, key, sizeof key - 1) &&
        !memmem(line, size, wanted, strlen(wanted))) {
      *to++ = '\n';
    } else {
      memmove(to, line, size);
      to += size;
    }
  }
  g_string_truncate(text, to - text->str);
}

static void explain(const char *text, size_t size, const json_error_t *cause, GError **error) {
  const char *first = text + strspn(text, " \t\r\n");
  if (first == text + size)
    fail(error, "the file is empty");
  else if (size > 3 && (!text[1] || !text[2] || !text[3]) && memchr(text, '{', 5))
    fail(error, "the file is UTF-16 or UTF-32: save it as UTF-8");
  else if (*first != '{' && *first != '[')
    fail(error, "not JSON, and so not a Lockstep results file: line %d: %s", cause->line,
         cause->text);
  else if (json_error_code(cause) == json_error_premature_end_of_input ||
           (json_error_code(cause) == json_error_invalid_syntax && (size_t)cause->position == size))
    fail(error, "the file is truncated: it ends in line %d", cause->line);
  else if (json_error_code(cause) == json_error_invalid_utf8)
    fail(error, "line %d is not UTF-8: save the file as UTF-8", cause->line);
  else
    fail(error, "bad JSON in line %d: %s", cause->line, cause->text);
}

bool document_is(const json_t *document, const char *format) {
  return row_has(document, "format", format);
}

static bool check_version(const json_t *document, GError **error) {
  if (!document_is(document, RESULTS_FORMAT) && !document_is(document, BUILD_TIME_FORMAT) &&
      !document_is(document, CORRECTNESS_FORMAT) && !document_is(document, SIMULATOR_SPEED_FORMAT))
    return fail(error, "not a Lockstep results file: its \"format\" is not \"%s\"", RESULTS_FORMAT);
  double version = row_number(document, "version");
  if (!(version >= 1))
    return fail(error, "\"version\" must be a number, 1 or more");
  if (version > RESULTS_VERSION)
    return fail(error, "format version %g is newer than Lockstep %s reads (%d): upgrade Lockstep",
                version, LOCKSTEP_VERSION, RESULTS_VERSION);
  return true;
}

static json_t *load(const char *path, const char *variant, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (!read_text(path, text, error))
    return NULL;
  if (g_str_has_prefix(text->str, "\xEF\xBB\xBF"))
    g_string_erase(text, 0, 3);
  if (variant)
    drop_other_variants(text, variant);
  json_error_t cause;
  json_auto_t *document = json_loadb(text->str, text->len, JSON_REJECT_DUPLICATES, &cause);
  if (!document)
    explain(text->str, text->len, &cause, error);
  return document && check_version(document, error) ? json_incref(document) : NULL;
}

json_t *document_load(const char *path, const char *variant, GError **error) {
  json_t *document = load(path, variant, error);
  if (!document)
    g_prefix_error(error, "%s: ", path);
  return document;
}

static int by_name(const void *a, const void *b) {
  return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *list_documents(const char *folder, GError **error) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  if (!listing) {
    fail(error, "%s: %s", folder, g_strerror(errno));
    return NULL;
  }
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(listing));)
    if (*name != '.' && g_str_has_suffix(name, ".json"))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, by_name);
  return paths;
}

double row_number(const json_t *row, const char *key) {
  const json_t *value = json_object_get(row, key);
  return json_is_number(value) ? json_number_value(value) : NAN;
}

bool row_has(const json_t *row, const char *key, const char *text) {
  return !g_strcmp0(json_string_value(json_object_get(row, key)), text);
}
