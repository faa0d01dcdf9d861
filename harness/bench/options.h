/* Values of options. On a bad one, each prints a line that names the option, and exits. */
#pragma once

#include <glib.h>

/* Splits as a shell would. NULL or blank text gives no words. */
GStrv split_words(const char *option, const char *text);

/* A whole number from 1 to `most`; `fallback` for NULL. */
long parse_count(const char *option, const char *text, long most, long fallback);

/* More than 0, and at most a week; `fallback` for NULL. */
double parse_seconds(const char *option, const char *text, double fallback);
