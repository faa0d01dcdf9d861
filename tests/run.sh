#!/usr/bin/env bash
# Usage: tests/run.sh BUILD [FILE|FOLDER...]
# A test is one file: NAME.test, a bash script; NAME_test.c, a cmocka program; or any source file
# with "RUN:" lines, which together are a bash script. Each runs in an empty folder of its own,
# under `set -euo pipefail`, with the commands on PATH and the functions of tests/lib.sh.
set -u
ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILD=$(cd "$1" && pwd)
shift
cd "$ROOT" || exit
export ROOT BUILD PATH="$BUILD/bin:$PATH" LLVM="$BUILD/lib/lockstep/toolchain/llvm"

script_of() {
  case $1 in
  *.test) cat "$1" ;;
  *_test.c) printf '%q\n' "$BUILD/obj/${1%.c}" ;;
  *) sed -n 's,^\(//\|;\) RUN: ,,p' "$1" ;;
  esac
}

run_one() {
  local work=$BUILD/tests/$1 start=$SECONDS
  rm -rf "$work" && mkdir -p "$work"
  { echo '. "$ROOT/tests/lib.sh"' && script_of "$1"; } >"$work.sh"
  if (cd "$work" && SELF=$ROOT/$1 HERE=$ROOT/${1%/*} timeout 600 bash -euxo pipefail "$work.sh") \
    >"$work.log" 2>&1 </dev/null; then
    echo "PASS $1 ($((SECONDS - start)) s)"
    rm -rf "$work"
  else
    echo "FAIL $1, whole log in $work.log"$'\n'"$(tail -n 25 "$work.log" | sed 's/^/    /')"
  fi
}
tally() {
  local passed=0 failed=0 line
  while IFS= read -r line; do
    echo "$line"
    case $line in
    'PASS '*) ((passed += 1)) ;;
    'FAIL '*) ((failed += 1)) ;;
    esac
  done
  echo "$passed passed, $failed failed"
  ((passed > 0 && failed == 0))
}
export -f script_of run_one

{
  find "${@:-tests}" -name '*.test' -o -name '*_test.c'
  grep -rlE '^(//|;) RUN: ' "${@:-tests}"
} | sort -u | xargs -r -d '\n' -n 1 -P "$(nproc)" bash -c 'run_one "$1"' _ | tally
