#!/usr/bin/env bash
# Usage: run.sh [OPTION of lockstep-bench run...]
# Runs the correctness programs, then the benchmark, then the kernels under the checking tools.
# Leaves results.json and checks.log in the folder $OUT, or else in the current one.
set -uo pipefail
bench=$(dirname "$(readlink -f "$0")")/lockstep-bench
out=${OUT:-.} device=() filter=() status=0

options=("$@")
while [ $# -gt 0 ]; do
  case $1 in
  -h | --help) sed -n '2,4s/^# //p' "$0" && exit ;;
  --version) exec "$bench" --version ;;
  --device | --arch | --timeout) device+=("$1=${2:-}") ;;
  --device=* | --arch=* | --timeout=*) device+=("$1") ;;
  --filter) filter=("$1=${2:-}") ;;
  --filter=*) filter=("$1") ;;
  esac
  shift
done

# Goes on after a wrong result (status 2), and stops at anything worse.
step() {
  "$@"
  local result=$?
  [ $result = 0 ] || status=$result
  [ $result -le 2 ] || exit $result
}
check() { "$bench" check "${device[@]}" "$@" | tee -a "$out/checks.log"; }

mkdir -p "$out" && : >"$out/checks.log" || exit 3
step check --cases
step "$bench" run -o "$out/results.json" "${options[@]}"
step check "${filter[@]}"
exit $status
