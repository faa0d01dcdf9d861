#!/usr/bin/env bash
# Usage: pack.sh TREE ARCHIVE
# Compressing LLVM is slow, so the libraries are an xz stream of their own, kept beside TREE
# until one of them changes. Their tar lacks the two blocks that end an archive; the rest follows.
set -euo pipefail
parent=$(dirname "$1") name=$(basename "$1") archive=$2
system=$name/lib/lockstep/system
most_mib=56

pack() { tar -C "$parent" --sort=name --owner=0 --group=0 --numeric-owner -b 1 -c "$@"; }
trap 'rm -f "$parent/part.$$" "$archive.$$"' EXIT

key=$(cd "$parent" && stat -c '%n %s %Y' "$system"/* | sha256sum | cut -c 1-16)
libraries=$parent/libraries-$key.xz
if [ ! -f "$libraries" ]; then
  echo "Compressing the libraries; later bundles will reuse them"
  pack "$system" | head -c -1024 | xz -T0 --x86 --lzma2=preset=1 >"$parent/part.$$"
  rm -f "$parent"/libraries-*.xz
  mv "$parent/part.$$" "$libraries"
fi
{ cat "$libraries" && pack --anchored --exclude="$system" "$name" | xz -6; } >"$archive.$$"
mv "$archive.$$" "$archive"

kib=$(($(stat -c %s "$archive") / 1024))
echo "Wrote $archive ($((kib / 1024)).$((kib % 1024 * 10 / 1024)) MiB)"
[ "$kib" -lt $((most_mib * 1024)) ] || echo "That is more than the usual $most_mib MiB" >&2
