#!/usr/bin/env bash
# Usage: scripts/reductions.sh N
# Prints a C program with N different reduction kernels. It checks each against a sequential loop.
set -eu
types=(double long float int)
clauses=(+ max min)
steps=('s += v' 's = v > s ? v : s' 's = v < s ? v : s')

echo '#include <stdio.h>'
for ((k = 0; k < $1; k++)); do
  type=${types[k % 4]}
  cat <<EOF
long kernel$k(const int *x, int n) {
  $type s = 5;
#pragma omp target teams distribute parallel for reduction(${clauses[k % 3]} : s) map(to : x[0 : n])
  for (int i = 0; i < n; i++) {
    $type v = x[i] * $((k % 89 + 2)) - $k;
    ${steps[k % 3]};
  }
  return s;
}
EOF
done
echo 'long (*kernels[])(const int *, int) = {'
seq -f '  kernel%.0f,' 0 $(($1 - 1))
cat <<EOF
};
int main(void) {
  int x[500], wrong = 0;
  for (int i = 0; i < 500; i++)
    x[i] = i * 7 % 101;
  for (int k = 0; k < $1; k++) {
    long s = 5;
    for (int i = 0; i < 500; i++) {
      long v = x[i] * (k % 89 + 2) - k;
      k % 3 == 0 ? (${steps[0]}) : k % 3 == 1 ? (${steps[1]}) : (${steps[2]});
    }
    wrong += kernels[k](x, 500) != s;
  }
  puts(wrong ? "FAIL" : "PASS");
  return wrong != 0;
}
EOF
