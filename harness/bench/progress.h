/* Messages on standard error, which leaves standard output to the table. Any thread may call. */
#pragma once

#include <glib.h>

/* Prints a line, with control characters made visible. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* On a terminal, shows what is going on in a line that the next message replaces. */
void show_activity(const char *format, ...) G_GNUC_PRINTF(1, 2);
