#include "harness/bench/options.h"

#include "harness/analysis/arguments.h"

enum { MOST_SECONDS = 7 * 24 * 3600 };

GStrv split_words(const char *option, const char *text) {
  GStrv words;
  g_autoptr(GError) error = NULL;
  if (g_shell_parse_argv(text ? text : "", NULL, &words, &error))
    return words;
  if (!g_error_matches(error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
    die(EXIT_USAGE, "--%s: %s", option, error->message);
  return g_new0(char *, 1);
}

long parse_count(const char *option, const char *text, long most, long fallback) {
  gint64 count = fallback;
  if (text && !g_ascii_string_to_signed(text, 10, 1, most, &count, NULL))
    die(EXIT_USAGE, "--%s takes a whole number from 1 to %ld, not '%s'", option, most, text);
  return count;
}

double parse_seconds(const char *option, const char *text, double fallback) {
  if (!text)
    return fallback;
  char *end;
  double seconds = g_ascii_strtod(text, &end);
  if ((*end && !g_str_equal(end, "s")) || !(seconds > 0 && seconds <= MOST_SECONDS))
    die(EXIT_USAGE, "--%s takes seconds, more than 0 and at most %d, not '%s'", option,
        MOST_SECONDS, text);
  return seconds;
}
