/* NVIDIA's vprintf: a format, and a buffer in which each argument has its natural alignment. Each
   conversion is handed to the host's printf, as the real driver does. */
#include "harness/sim/machine/ops.h"

#include <stdio.h>

typedef struct {
  Thread *thread;
  const Op *op;
  Address next;
  unsigned taken;
} Arguments;

static Word take(Arguments *arguments, unsigned size) {
  Address address = (arguments->next + size - 1) & -(Address)size;
  arguments->next = address + size;
  arguments->taken++;
  return read_device(arguments->thread, arguments->op, address, size);
}

static char *read_string(const Arguments *arguments, Address address, size_t most) {
  GString *text = g_string_new(NULL);
  for (char c;
       text->len < most && (c = (char)read_device(arguments->thread, arguments->op, address++, 1));)
    g_string_append_c(text, c);
  return g_string_free(text, false);
}

/* Copies a conversion's flags, width and precision into `spec`, with each * replaced. */
static const char *take_modifiers(const char *at, GString *spec, Arguments *arguments) {
  for (; *at && strchr("-+ #0123456789.*", *at); at++) {
    int value = *at == '*' ? (int)take(arguments, 4) : 0;
    if (*at != '*')
      g_string_append_c(spec, *at);
    else if (value < 0 && at[-1] == '.')
      g_string_truncate(spec, spec->len - 1);
    else
      g_string_append_printf(spec, "%d", value);
  }
  return at;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void append_string(GString *out, const char *spec, Arguments *arguments) {
  const char *precision = strchr(spec, '.');
  Address address = take(arguments, 8);
  size_t most = precision ? strtoul(precision + 1, NULL, 10) : SIZE_MAX;
  g_autofree char *text = address ? read_string(arguments, address, most) : g_strdup("(null)");
  g_string_append_printf(out, spec, text);
}

/* Formats the conversion that follows a %. Returns its end. */
static const char *append_conversion(GString *out, const char *at, Arguments *arguments) {
  g_autoptr(GString) spec = g_string_new("%");
  at = take_modifiers(at, spec, arguments);
  size_t length = strspn(at, "hlzjt");
  bool is_long = length && *at != 'h';
  char letter = at[length];
  if (letter && strchr("diouxX", letter))
    g_string_append_len(spec, is_long ? "l" : at, is_long ? 1 : (gssize)MIN(length, 2));
  g_string_append_c(spec, letter);
  if (!letter)
    return at + length;
  if (letter == 's')
    append_string(out, spec->str, arguments);
  else if (letter == 'p')
    g_string_append_printf(out, spec->str, (void *)take(arguments, 8));
  else if (strchr("aAeEfFgG", letter))
    g_string_append_printf(out, spec->str, float_value(take(arguments, 8), 64));
  else if (strchr("diouxX", letter) && is_long)
    g_string_append_printf(out, spec->str, take(arguments, 8));
  else if (strchr("cdiouxX", letter))
    g_string_append_printf(out, spec->str, (int)take(arguments, 4));
  else
    g_string_append(out, letter == '%' ? "%" : spec->str);
  return at + length + 1;
}

/* Returns the number of arguments, as CUDA's printf does. */
static Word print(Arguments arguments, Address format_address) {
  g_autofree char *format = read_string(&arguments, format_address, SIZE_MAX);
  g_autoptr(GString) out = g_string_new(NULL);
  for (const char *at = format; *at;)
    if (*at == '%')
      at = append_conversion(out, at + 1, &arguments);
    else
      g_string_append_c(out, *at++);
  fwrite(out->str, 1, out->len, stdout);
  return arguments.taken;
}

HANDLER(op_vprintf) {
  r[op->d] = r[op->a] ? print((Arguments){thread, op, r[op->b], 0}, r[op->a]) : UINT32_MAX;
  return NEXT;
}
