/* libomptarget takes AMD code to the stand-in CUDA driver if its ELF header is a cubin's. Such a
   "carrier" keeps the true header just before its first byte. */
#pragma once

#include <elf.h>

/* A carrier has this value in the last padding byte of e_ident. */
enum { CARRIER_MARK_AT = EI_NIDENT - 1, CARRIER_MARK = 'L' };

static inline const Elf64_Ehdr *true_header(const Elf64_Ehdr *image) {
  return image->e_ident[CARRIER_MARK_AT] == CARRIER_MARK ? image - 1 : image;
}
