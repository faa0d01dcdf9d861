# Functions for the tests of the commands that read results.

synthesize() { "$BUILD/obj/tests/analysis/synthesize" "$@"; }

# exits STATUS ARG...: lockstep-bench ends with that status. It leaves out.txt and err.txt.
exits() {
  local expected=$1 status=0
  shift
  lockstep-bench "$@" >out.txt 2>err.txt || status=$?
  cat out.txt err.txt
  [ "$status" = "$expected" ]
}

# says PATTERN: a line of out.txt matches, with runs of spaces taken as one.
says() { tr -s ' ' <out.txt | grep -E -- "$1"; }
never_says() { ! says "$1"; }

# refuses PATTERN ARG...: status 3, one line that matches, and no output.
refuses() {
  local pattern=$1
  shift
  exits 3 "$@"
  [ ! -s out.txt ]
  [ "$(wc -l <err.txt)" = 1 ]
  grep -E -- "$pattern" err.txt
}

# with_status KERNEL VARIANT STATUS FILE: the file, with that entry's status changed.
with_status() { sed "/\"$1\".*\"variant\":\"$2\"/s/\"ok\"/\"$3\"/" "$4"; }
