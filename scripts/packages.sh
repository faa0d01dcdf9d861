#!/bin/sh
# Usage: scripts/packages.sh PACKAGE...
# Installs those of the Debian packages that are missing. Prints nothing if none is, and never
# removes a package. Where it cannot install, it prints the command that would.
set -eu

find_missing() {
  installed=$(dpkg-query -W -f ' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null || true)
  missing=
  for package; do
    case $installed in
    *" $package=installed "*) ;;
    *) missing="$missing $package" ;;
    esac
  done
}

give_up() {
  echo "error: $1. These Debian packages are missing:$missing" >&2
  echo "Install them as root: apt-get update && apt-get install --no-install-recommends$missing" >&2
  exit 1
}

find_missing "$@"
[ -n "$missing" ] || exit 0
command -v apt-get >/dev/null || give_up "this system has no apt-get"
echo "Installing Debian packages:$missing" >&2

as_root=
if [ "$(id -u)" != 0 ]; then
  command -v sudo >/dev/null || give_up "you are not root, and there is no sudo"
  as_root=sudo
  [ -t 2 ] || as_root='sudo -n'
  $as_root true || give_up "sudo did not let you in"
fi
apt() { $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@" >&2; }

# The package lists of a fresh or long-idle machine are missing or stale.
apt update || true
# shellcheck disable=SC2086 # a list of words
apt install --no-remove --no-install-recommends $missing || give_up "apt-get failed"
