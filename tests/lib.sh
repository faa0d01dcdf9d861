# Functions for every test. SELF is the test's file, HERE its folder, ROOT the checkout.

# The trace goes to the log even where a test redirects standard error.
exec {BASH_XTRACEFD}>&2

# omp_cc ARG...: compiles OpenMP for $ARCH.
omp_cc() { lockstep-cc -O3 -fopenmp --offload-arch="${ARCH:-sm_90}" "$@" -lm; }

# filecheck [PREFIXES]: matches standard input against the test's own CHECK lines.
filecheck() { "$LLVM/bin/FileCheck" "$SELF" --check-prefixes="${1:-CHECK}"; }

# fails PATTERN COMMAND...: the command fails, and its standard error matches the pattern.
fails() {
  local pattern=$1
  shift
  if "$@" 2>stderr.txt; then return 1; fi
  grep -E -- "$pattern" stderr.txt || { cat stderr.txt && return 1; }
}
