/* A build folder, an installed tree and a bundle all have one layout: bin/, lib/lockstep/ and
   share/lockstep/. Commands find their files from their own location, so a tree can move. */
#pragma once

/* The path of `relative` in the tree of the running command, which is in bin/. Free it. */
char *tree_path(const char *relative);
