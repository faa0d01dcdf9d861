#include "harness/sim/cuda/image.h"

#include "harness/sim/carrier.h"
#include "harness/sim/notes.h"

#include <gelf.h>

/* The driver is not told an image's size. Its header tables come last, which gives it but for any
   padding. */
static bool may_have_size(const Elf64_Ehdr *header, size_t size) {
  enum { PADDING = 8 };
  size_t end = MAX(header->e_shoff + (size_t)header->e_shnum * header->e_shentsize,
                   header->e_phoff + (size_t)header->e_phnum * header->e_phentsize);
  return size >= end && (size < end + PADDING || !header->e_shnum);
}

static bool belongs_to(const EmbeddedImage *note, const void *image) {
  const Elf64_Ehdr *header = image;
  if (!may_have_size(header, note->image_size))
    return false;
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)true_header(header), sizeof *header);
  g_checksum_update(checksum, (const guchar *)(header + 1),
                    (gssize)(note->image_size - sizeof *header));
  uint8_t digest[sizeof note->image_sha256];
  g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
  return !memcmp(digest, note->image_sha256, sizeof digest);
}

const EmbeddedImage *find_embedded(const void *image) {
  return strncmp(image, ELFMAG, SELFMAG) ? NULL : find_note(belongs_to, image);
}

static void add_symbols(GHashTable *names, Elf *elf, Elf_Scn *section, const GElf_Shdr *header) {
  Elf_Data *data = elf_getdata(section, NULL);
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
    const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
    if (name && symbol.st_shndx != SHN_UNDEF)
      g_hash_table_add(names, g_strdup(name));
  }
}

GHashTable *image_symbols(const void *image, const EmbeddedImage *note) {
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  elf_version(EV_CURRENT);
  g_autofree char *writable = g_memdup2(image, note->image_size);
  Elf *elf = elf_memory(writable, note->image_size);
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) &&
        (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      add_symbols(names, elf, section, &header);
  elf_end(elf);
  return names;
}

json_t *embedded_resources(const EmbeddedImage *note) {
  return json_loadb((const char *)(note + 1) + note->bitcode_size, note->resources_size, 0, NULL);
}
