#!/bin/sh
# Prints the commit of the repository that holds the folder $1, and its date, on two lines. Prints
# nothing outside a repository.
cd "$1" && commit=$(git describe --always --dirty --abbrev=40 --exclude='*' 2>/dev/null) || exit 0
echo "$commit"
git log -1 --no-show-signature --format=%cI
