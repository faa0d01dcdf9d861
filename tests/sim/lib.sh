# exits STATUS PATTERN COMMAND...: the command ends with the status, and its standard error, taken
# as one line, matches the pattern.
exits() {
  local expected=$1 pattern=$2 status=0
  shift 2
  "$@" 2>stderr.txt || status=$?
  cat stderr.txt
  [ "$status" = "$expected" ] && { tr '\n' ' ' <stderr.txt && echo; } | grep -Eq -- "$pattern"
}
