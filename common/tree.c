#include "common/tree.h"

#include "common/error.h"

char *tree_path(const char *relative) {
  g_autoptr(GError) error = NULL;
  g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
  if (!self)
    die(1, "%s", error->message);
  g_autofree char *bin = g_path_get_dirname(self);
  g_autofree char *root = g_path_get_dirname(bin);
  return g_build_filename(root, relative, NULL);
}
