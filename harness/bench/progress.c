#include "harness/bench/progress.h"

#include "harness/results/grid.h"

#include <stdio.h>
#include <unistd.h>

G_GNUC_PRINTF(2, 0) static void print(const char *ending, const char *format, va_list arguments) {
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  g_autoptr(GString) line = g_string_new(isatty(STDERR_FILENO) ? "\033[K" : "");
  append_escaped(line, STYLE_TEXT, text);
  fprintf(stderr, "%s%s", line->str, ending);
}

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print("\n", format, arguments);
  va_end(arguments);
}

void show_activity(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (isatty(STDERR_FILENO))
    print("\r", format, arguments);
  va_end(arguments);
}
