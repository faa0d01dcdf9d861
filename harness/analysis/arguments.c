#include "harness/analysis/arguments.h"

#include "common/output.h"
#include "harness/results/fields.h"

#include <fnmatch.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>

void check(const GError *error) {
  if (!error)
    return;
  GString *line = g_string_new(NULL);
  append_escaped(line, STYLE_TEXT, error->message);
  die(EXIT_USAGE, "%s", line->str);
}

static void print_help(const char *command, Usage usage, const GArray *entries) {
  g_autofree char *name = g_strconcat("lockstep-bench ", command, NULL);
  g_set_prgname(name);
  g_autoptr(GOptionContext) context = g_option_context_new(usage.operands);
  g_option_context_set_summary(context, usage.description);
  g_option_context_set_help_enabled(context, false);
  g_option_context_add_main_entries(context, (GOptionEntry *)entries->data, NULL);
  g_autofree char *help = g_option_context_get_help(context, true, NULL);
  puts(g_strchomp(help));
}

static void store_option(const GOptionEntry *entry) {
  if (entry->arg == G_OPTION_ARG_NONE) {
    *(gboolean *)entry->arg_data = true;
  } else {
    g_free(*(char **)entry->arg_data);
    *(char **)entry->arg_data = g_strdup(optarg);
  }
}

/* GLib lays out the help, but getopt_long parses, because GLib does not take "-j4". */
static void read_options(int argc, char **argv, const GArray *entries) {
  enum { FIRST_LONG = 256 };
  const GOptionEntry *table = (GOptionEntry *)entries->data;
  g_autofree struct option *longs = g_new0(struct option, entries->len + 1);
  g_autoptr(GString) letters = g_string_new(":");
  for (guint i = 0; i < entries->len; i++) {
    bool valued = table[i].arg != G_OPTION_ARG_NONE;
    longs[i] = (struct option){table[i].long_name, valued, NULL,
                               table[i].short_name ? table[i].short_name : FIRST_LONG + (int)i};
    if (table[i].short_name)
      g_string_append_printf(letters, valued ? "%c:" : "%c", table[i].short_name);
  }
  for (int found; (found = getopt_long(argc, argv, letters->str, longs, NULL)) != -1;) {
    char letter[] = {'-', (char)optopt, 0};
    if (found == '?' || found == ':')
      die(EXIT_USAGE, "%s %s; see 'lockstep-bench %s --help'",
          found == '?' ? "Unknown option" : "Missing argument for",
          found == '?' && optopt && optopt < FIRST_LONG ? letter : argv[optind - 1], argv[0]);
    for (guint i = 0; i < entries->len; i++)
      if (longs[i].val == found)
        store_option(&table[i]);
  }
}

GStrv parse_arguments(int argc, char **argv, Usage usage, const GOptionEntry *options) {
  gboolean help = false, version = false;
  const GOptionEntry common[] = {
      {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "print this help", NULL},
      FLAG_OPTION("version", &version, "print the version"),
  };
  g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
  for (; options->long_name; options++)
    g_array_append_vals(entries, options, 1);
  g_array_append_vals(entries, common, G_N_ELEMENTS(common));
  optind = 0; /* `run --plot` parses a second command line */
  read_options(argc, argv, entries);
  if (help)
    print_help(argv[0], usage, entries);
  else if (version)
    puts("lockstep-bench " LOCKSTEP_VERSION);
  if (help || version)
    exit(EXIT_FINE);
  guint count = argc - optind;
  if (count < usage.fewest || count > usage.most)
    die(EXIT_USAGE, "usage: lockstep-bench %s [OPTION...] %s", argv[0], usage.operands);
  return count ? g_strdupv(argv + optind) : NULL;
}

unsigned parse_choice(const char *option, const char *value, const char *choices) {
  g_auto(GStrv) names = g_strsplit(choices, "|", -1);
  for (unsigned i = 0; names[i]; i++)
    if (!value || g_str_equal(value, names[i]))
      return i;
  die(EXIT_USAGE, "--%s takes %s, not '%s'", option, choices, value);
}

Style parse_style(const char *format) {
  return parse_choice("format", format, "text|markdown") ? STYLE_MARKDOWN : STYLE_TEXT;
}

double parse_threshold(const char *value) {
  if (!value)
    return NAN;
  char *end;
  double percent = g_ascii_strtod(value, &end);
  if (end == value || (*end && !g_str_equal(end, "%")) || !(percent >= 0) || isinf(percent))
    die(EXIT_USAGE, "--threshold takes a percentage such as 2.5, not '%s'", value);
  return percent / 100;
}

void selection_clear(Selection *selection) {
  g_free(selection->kernels);
  g_free(selection->variants);
}

bool matches_any(const char *globs, const char *name) {
  if (!globs || g_str_equal(globs, name))
    return true;
  g_auto(GStrv) each = g_strsplit(globs, ",", -1);
  for (char **glob = each; *glob; glob++)
    if (!fnmatch(g_strstrip(*glob), name, 0))
      return true;
  return false;
}

Results *load_selection(const char *path, Selection selection) {
  g_autoptr(GError) error = NULL;
  Results *whole = results_load(path, &error);
  check(error);
  return select_entries(whole, path, selection);
}

Results *select_entries(Results *results, const char *path, Selection selection) {
  g_autoptr(Results) whole = results;
  if (!selection.kernels && !selection.variants)
    return g_steal_pointer(&whole);
  Results *chosen = results_blank();
  fields_copy(run_fields, chosen, whole);
  for (guint i = 0; i < whole->entries->len; i++) {
    const Entry *entry = whole->entries->pdata[i];
    if (matches_any(selection.kernels, entry->kernel) &&
        matches_any(selection.variants, entry->variant))
      results_add_copy(chosen, entry, entry->variant);
  }
  if (!chosen->entries->len)
    die(EXIT_USAGE, "%s: no entry has a kernel that matches '%s' and a variant that matches '%s'",
        path, selection.kernels ? selection.kernels : "*",
        selection.variants ? selection.variants : "*");
  return chosen;
}

void emit(const char *path, const GString *text) {
  g_autoptr(GError) error = NULL;
  write_output(path ? path : "-", text->str, text->len, &error);
  check(error);
}
