/* Finds an AMD GPU in the kernel driver's topology, which has a folder for each CPU and GPU with a
   file of "name value" lines. Only the GPUs that this process may use are readable. */
#include "common/error.h"
#include "harness/bench/device.h"

#include <sys/utsname.h>

static guint64 property(const char *node, const char *name) {
  g_autofree char *path = g_build_filename(node, "properties", NULL), *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return 0;
  g_autofree char *lines = g_strconcat("\n", text, NULL), *key = g_strconcat("\n", name, " ", NULL);
  const char *found = strstr(lines, key);
  return found ? g_ascii_strtoull(found + strlen(key), NULL, 10) : 0;
}

bool amd_find(Device *device, const char *topology_folder, GError **error) {
  g_auto(GStrv) nodes = files_in(topology_folder);
  for (char **node = nodes; *node; node++) {
    /* Two decimal digits each for the minor version and the stepping: gfx90a is 90010. */
    unsigned version = (unsigned)property(*node, "gfx_target_version");
    if (!version)
      continue;
    struct utsname system;
    uname(&system);
    device->kind = DEVICE_AMD;
    device->source = SOURCE_HARDWARE;
    device->arch =
        g_strdup_printf("gfx%u%x%x", version / 10000, version / 100 % 100, version % 100);
    device->name = g_strdup_printf("AMD %s, device 0x%x", device->arch,
                                   (unsigned)property(*node, "device_id"));
    device->bus_id = g_strdup_printf("amd-%u", (unsigned)property(*node, "location_id"));
    device->driver = g_strdup_printf("amdgpu on Linux %s", system.release);
    return true;
  }
  return fail(error, "%s lists no AMD GPU", topology_folder);
}
