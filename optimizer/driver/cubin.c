/* The tables grow where they are, and what follows moves, so the file keeps ptxas's order. libelf
   would not move the segments with their sections. */
#include "optimizer/driver/cubin.h"

#include "common/error.h"

#include <elf.h>

/* A move by a multiple of this keeps every section aligned. */
enum { MOST_ALIGNMENT = 4096 };

/* These pointers last until the cubin grows. */
static Elf64_Ehdr *header_of(const GByteArray *cubin) { return (Elf64_Ehdr *)cubin->data; }

static Elf64_Shdr *section_at(const GByteArray *cubin, size_t index) {
  return (Elf64_Shdr *)(cubin->data + header_of(cubin)->e_shoff) + index;
}

static void *contents_of(const GByteArray *cubin, size_t index) {
  return cubin->data + section_at(cubin, index)->sh_offset;
}

static size_t section_count(const GByteArray *cubin) {
  return header_of(cubin)->e_shnum ?: section_at(cubin, 0)->sh_size;
}

/* Returns 0 if there is none. */
static size_t find_section(const GByteArray *cubin, Elf64_Word type) {
  for (size_t i = 1; i < section_count(cubin); i++)
    if (section_at(cubin, i)->sh_type == type)
      return i;
  return 0;
}

static size_t find_symbol(const GByteArray *cubin, size_t table, const char *name) {
  const Elf64_Sym *symbols = contents_of(cubin, table);
  const char *strings = contents_of(cubin, section_at(cubin, table)->sh_link);
  for (size_t i = 0; i < section_at(cubin, table)->sh_size / sizeof *symbols; i++)
    if (g_str_equal(strings + symbols[i].st_name, name))
      return i;
  die(1, "the cubin lacks '%s'", name);
}

static void move_offset(Elf64_Off *offset, size_t from, size_t distance) {
  if (*offset >= from)
    *offset += distance;
}

static void make_room(GByteArray *cubin, size_t at, size_t size) {
  size = (size + MOST_ALIGNMENT - 1) / MOST_ALIGNMENT * MOST_ALIGNMENT;
  size_t after = cubin->len - at;
  g_byte_array_set_size(cubin, (guint)(cubin->len + size));
  memmove(cubin->data + at + size, cubin->data + at, after);
  memset(cubin->data + at, 0, size);
  Elf64_Ehdr *header = header_of(cubin);
  move_offset(&header->e_shoff, at, size);
  move_offset(&header->e_phoff, at, size);
  for (size_t i = 0; i < section_count(cubin); i++)
    move_offset(&section_at(cubin, i)->sh_offset, at, size);
  Elf64_Phdr *segments = (Elf64_Phdr *)(cubin->data + header->e_phoff);
  for (size_t i = 0; i < header->e_phnum; i++)
    move_offset(&segments[i].p_offset, at, size);
}

/* For a section that is not empty, and is in no segment. */
static void extend_section(GByteArray *cubin, size_t index, const void *data, size_t size) {
  size_t end = section_at(cubin, index)->sh_offset + section_at(cubin, index)->sh_size;
  make_room(cubin, end, size);
  memcpy(cubin->data + end, data, size);
  section_at(cubin, index)->sh_size += size;
}

/* With over 65,279 sections, symbols have their section numbers in a table of their own. */
static void repeat_section_number(GByteArray *cubin, size_t symbol, size_t count) {
  size_t table = find_section(cubin, SHT_SYMTAB_SHNDX);
  if (!table)
    return;
  g_autofree Elf64_Word *numbers = g_new(Elf64_Word, count);
  for (size_t i = 0; i < count; i++)
    numbers[i] = ((const Elf64_Word *)contents_of(cubin, table))[symbol];
  extend_section(cubin, table, numbers, count * sizeof *numbers);
}

GBytes *cubin_name_elements(GBytes *original, const Words *names) {
  GByteArray *cubin = g_bytes_unref_to_array(g_bytes_ref(original));
  size_t table = find_section(cubin, SHT_SYMTAB), strings = section_at(cubin, table)->sh_link;
  size_t index = find_symbol(cubin, table, word_at(names, 0)), added = names->len - 1;
  Elf64_Sym *first = (Elf64_Sym *)contents_of(cubin, table) + index;
  first->st_size /= names->len;
  g_autofree Elf64_Sym *symbols = g_new(Elf64_Sym, added);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < added; i++) {
    symbols[i] = *first;
    symbols[i].st_name = (Elf64_Word)(section_at(cubin, strings)->sh_size + text->len);
    symbols[i].st_value += (i + 1) * first->st_size;
    g_string_append_c(g_string_append(text, word_at(names, i + 1)), 0);
  }
  extend_section(cubin, table, symbols, added * sizeof *symbols);
  extend_section(cubin, strings, text->str, text->len);
  repeat_section_number(cubin, index, added);
  return g_byte_array_free_to_bytes(cubin);
}
