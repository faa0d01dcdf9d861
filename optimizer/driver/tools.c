#include "optimizer/driver/tools.h"

#include "common/error.h"
#include "common/tree.h"
#include "optimizer/driver/scratch.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* Longer command lines go through a response file. Linux guarantees twice as much. */
enum { MAX_COMMAND_BYTES = 64 * 1024 };

static bool showing_commands;

void tools_show_commands(void) { showing_commands = true; }

const char *toolchain_path(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *relative = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *toolchain = tree_path("lib/lockstep/toolchain");
  g_autofree char *path = g_build_filename(toolchain, relative, NULL);
  return g_intern_string(path);
}

static void end_with_parent(void *unused G_GNUC_UNUSED) { prctl(PR_SET_PDEATHSIG, SIGTERM); }

static Words *shorten(const Words *command) {
  g_autofree char *arguments = words_quote(command, 1);
  Words *result = words_new();
  if (strlen(arguments) <= MAX_COMMAND_BYTES) {
    words_add_all(result, command);
    return result;
  }
  g_autoptr(GBytes) text = g_bytes_new_static(arguments, strlen(arguments));
  write_file(scratch_path("arguments"), text);
  words_add(result, word_at(command, 0));
  words_add_format(result, "@%s", scratch_path("arguments"));
  return result;
}

int tool_run(const Words *command, RunOptions options) {
  if (showing_commands && !options.unlisted) {
    g_autofree char *line = words_quote(command, 0);
    fprintf(stderr, "%s\n", line);
  }
  g_autoptr(Words) words = shorten(command);
  g_autoptr(GError) error = NULL;
  int status;
  fflush(NULL);
  if (!g_spawn_sync(options.folder, (char **)words->pdata, NULL,
                    G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                    end_with_parent, NULL, options.out, options.err, &status, &error))
    die(1, "%s", error->message);
  if (WIFSIGNALED(status) && WTERMSIG(status) != SIGPIPE)
    die(128 + WTERMSIG(status), "%s ended on a signal: %s", word_at(command, 0),
        g_strsignal(WTERMSIG(status)));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + SIGPIPE;
}

void tool_require(const Words *command, RunOptions options) {
  int status = tool_run(command, options);
  if (status == 0)
    return;
  g_autofree char *name = g_path_get_basename(word_at(command, 0));
  die(status, "%s failed with exit code %d (use -v to see the command)", name, status);
}

GBytes *read_file(const char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);
  if (!file)
    die(1, "%s", error->message);
  return g_mapped_file_get_bytes(file);
}

void write_file(const char *path, GBytes *bytes) {
  size_t size;
  const void *data = g_bytes_get_data(bytes, &size);
  FILE *file = fopen(path, "wb");
  if (file) {
    bool written = size == 0 || fwrite(data, size, 1, file) == 1;
    if (fclose(file) == 0 && written)
      return;
  }
  const char *cause = g_strerror(errno);
  if (file && g_file_test(path, G_FILE_TEST_IS_REGULAR))
    remove(path);
  die(1, "cannot write '%s': %s", path, cause);
}

void warn(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s: warning: %s\n", g_get_prgname(), message);
}
