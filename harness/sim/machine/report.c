#include "harness/sim/machine/report.h"
#include "common/fitted.h"

#include "harness/sim/ir/module.h"

#include <fcntl.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <unistd.h>

void log_record(json_t *record) {
  const char *path = g_getenv(ENV_LOG);
  int log = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (log >= 0) {
    g_autofree char *text = json_dumps(record, JSON_COMPACT);
    dprintf(log, "%s\n", text);
    close(log);
  }
  json_decref(record);
}

static struct {
  Status status;
  char *message;
} held;

static _Noreturn void stop(Status status, const char *message) {
  if (held.message && status != STATUS_RACE)
    status = held.status, message = held.message;
  fflush(stdout);
  g_autofree char *kernel = launch.kernel ? kernel_name_of(launch.kernel->name) : NULL;
  if (kernel)
    fprintf(stderr, "lockstep-sim: error: in kernel %s: %s\n", kernel, message);
  else
    fprintf(stderr, "lockstep-sim: error: %s\n", message);
  log_record(json_pack("{s:i}", "fault", status));
  /* Exit handlers would call back into the driver, whose lock this thread holds. */
  _exit((int)status);
}

void fault(Status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  stop(status, message);
}

void hold_fault(Status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  held.status = status;
  held.message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
}

bool is_fault_held(void) { return held.message; }

void raise_held_fault(void) {
  if (held.message)
    stop(held.status, held.message);
}

void fault_at(Status status, const Thread *thread, const Op *op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fault(status, "%s\n  by %s", message, describe_thread(thread, op));
}

/* A name is relative to a folder of the compiler's choice, which is left out if we are in it. */
static const char *path_of(LLVMMetadataRef file) {
  unsigned length;
  const char *text = LLVMDIFileGetFilename(file, &length);
  const char *name = g_strndup(text ?: "", length);
  text = LLVMDIFileGetDirectory(file, &length);
  const char *folder = g_strndup(text ?: "", length);
  bool clear = g_path_is_absolute(name) || g_str_equal(folder, g_get_current_dir());
  return clear ? name : g_build_filename(folder, name, NULL);
}

/* Appends an instruction's source line and those of the calls that it was inlined at, or else the
   name of its function. */
static void append_site(GString *text, uint32_t site) {
  LLVMValueRef instruction = launch.kernel->sites->pdata[site];
  const char *joint = " at ";
  unsigned last_line = 0;
  for (LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction); location;
       location = LLVMDILocationGetInlinedAt(location)) {
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    unsigned line = LLVMDILocationGetLine(location);
    if (!file || !line || line == last_line)
      continue;
    last_line = line;
    g_string_append_printf(text, "%s%s:%u", joint, path_of(file), line);
    joint = ", from ";
  }
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
  if (*joint == ' ' && function != launch.kernel->function)
    g_string_append_printf(text, " in %s", name_of(function));
}

const char *describe_site(uint64_t block, unsigned thread, uint32_t site) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "thread %u of block %lu", thread, block);
  append_site(text, site);
  return text->str;
}

const char *describe_thread(const Thread *thread, const Op *op) {
  enum { CALLERS_SHOWN = 4 };
  GString *text = g_string_new(describe_site(thread->block->index, thread->index, op->site));
  for (uint32_t i = 1; i <= MIN(thread->depth, CALLERS_SHOWN); i++) {
    GString *caller = g_string_new(NULL);
    append_site(caller, thread->frames[thread->depth - i].call->site);
    if (caller->len)
      g_string_append_printf(text, ", called%s", caller->str);
  }
  return text->str;
}

const char *describe_address(const Segment *segment, Address address) {
  int64_t offset = (int64_t)(address - segment->address);
  Space space = space_of(segment->address);
  if (space == SPACE_LOCAL)
    return g_strdup_printf("byte %ld of the thread's stack of %lu bytes", offset, segment->size);
  if (segment->name)
    return g_strdup_printf("byte %ld of %s variable '%s' of %lu bytes", offset,
                           space == SPACE_SHARED ? "shared" : "global", segment->name,
                           segment->size);
  return g_strdup_printf("byte %ld of a %s allocation of %lu bytes", offset,
                         segment->origin == ORIGIN_HEAP ? "device heap" : "device", segment->size);
}
