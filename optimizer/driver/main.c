/* lockstep-cc and lockstep-c++. Clang reads the command line and compiles, leaving unoptimized
   device bitcode in each object. When there is something to link, we ask Clang for its list of
   jobs (-###), run the compile jobs as they are, and do the link job ourselves. */
#include "optimizer/driver/link.h"
#include "optimizer/driver/scratch.h"
#include "optimizer/driver/tools.h"

#include <unistd.h>

static bool has_any(const Words *words, const char *const *flags) {
  for (; *flags; flags++)
    if (words_contain(words, *flags))
      return true;
  return false;
}

static bool offloads(const Words *arguments) {
  return words_value(arguments, "--offload-arch") || words_value(arguments, "-fopenmp-targets=");
}

static void add_device_flags(Words *command, const Options *options, const char *triple) {
  g_autofree char *to_device = g_strconcat("-Xopenmp-target=", triple, NULL);
  words_add(command, to_device, "-Xclang=-disable-llvm-passes");
  /* The report names variables. Asking for remarks, though none matches, adds their lines. */
  words_add(command, to_device, "-fno-discard-value-names");
  if (options->report)
    words_add(command, to_device, "-Xclang=-Rpass=^$");
}

/* What the user's flags may override goes before them; search paths go after theirs. */
static Words *clang_command(const Options *options) {
  Words *command = words_new();
  bool cxx = strstr(g_get_prgname(), "++");
  words_add(command, toolchain_path("llvm/bin/%s", cxx ? "clang++" : "clang"));
  words_add(command, "--start-no-unused-arguments");
  words_add_format(command, "--cuda-path=%s", toolchain_path("cuda"));
  if (!words_value(options->clang, "--rocm-") && !words_value(options->clang, "--hip-device-lib"))
    words_add_format(command, "--rocm-device-lib-path=%s", toolchain_path("rocm"));
  if (offloads(
          options->clang)) /* GNU ld takes 0.4 s to read the symbols of libomptarget's libraries */
    words_add(command, "-fuse-ld=lld");
  words_add(command, "-isystem", toolchain_path("omp/include"), "-L", runtime_folder());
  words_add(command, "--end-no-unused-arguments");
  words_add_all(command, options->clang);
  return command;
}

static bool lacks_job_input(const Words *job, const Words *missing) {
  for (unsigned i = 0; i < job->len; i++)
    for (unsigned j = 0; j < missing->len; j++)
      if (strstr(word_at(job, i), word_at(missing, j)))
        return true;
  return false;
}

/* Like Clang, goes on after a failure with the jobs that do not depend on it. */
static int run_compile_jobs(const GPtrArray *jobs) {
  g_autoptr(Words) missing = words_new();
  int result = 0;
  for (unsigned i = 0; i < jobs->len; i++) {
    const Words *job = jobs->pdata[i];
    int status = lacks_job_input(job, missing) ? result : tool_run(job, (RunOptions){0});
    if (status != 0 && job_output(job))
      words_add(missing, job_output(job));
    result = result ?: status;
  }
  return result;
}

/* Splits what -### printed into jobs and messages. The banner is shown only for -v. */
static void parse_jobs(const char *text, bool verbose, GPtrArray *jobs, GString *messages) {
  bool in_banner = true;
  while (*text) {
    if (g_str_has_prefix(text, " \"")) {
      Words *job = words_new();
      text = words_parse(job, text, '\n');
      g_ptr_array_add(jobs, job);
      continue;
    }
    size_t length = strcspn(text, "\n");
    g_autofree char *line = g_strndup(text, length);
    in_banner = in_banner && !strstr(line, "warning: ");
    bool banner = in_banner || g_regex_match_simple("^(Target|Thread model|InstalledDir): |"
                                                    "clang version [0-9]",
                                                    line, 0, 0);
    if ((verbose || !banner) && !g_str_equal(line, " (in-process)"))
      g_string_append_printf(messages, "%s\n", line);
    text += length + (text[length] != 0);
  }
}

static bool is_link_job(const Words *job) {
  return words_value(job, "--linker-path=") || words_contain(job, "--eh-frame-hdr");
}

/* The jobs of a command that ends in a link. NULL for any other, and for one that Clang rejects. */
static GPtrArray *plan_jobs(const Words *command, bool verbose) {
  g_autoptr(Words) query = words_new();
  words_add(query, word_at(command, 0), "-###");
  if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM") ?: "dumb", "dumb") != 0)
    words_add(query, "-fcolor-diagnostics");
  words_add_vector(query, (const char *const *)command->pdata + 1);
  g_autofree char *out = NULL, *err = NULL;
  if (tool_run(query, (RunOptions){.out = &out, .err = &err}) != 0)
    return NULL;
  g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GString) messages = g_string_new(NULL);
  parse_jobs(err, verbose, jobs, messages);
  if (jobs->len == 0 || !is_link_job(jobs->pdata[jobs->len - 1]))
    return NULL;
  fputs(out, stdout);
  fputs(messages->str, stderr);
  return g_steal_pointer(&jobs);
}

static int drive(const Options *options) {
  static const char *const no_link[] = {"-c", "-E", "-fsyntax-only", "-###", "--version", NULL};
  g_autoptr(Words) command = clang_command(options);
  if (offloads(options->clang)) {
    words_add(command, "--start-no-unused-arguments", "-foffload-lto");
    if (options->optimizer != OPTIMIZER_LLVM) {
      add_device_flags(command, options, "nvptx64-nvidia-cuda");
      add_device_flags(command, options, "amdgcn-amd-amdhsa");
    }
    words_add(command, "--end-no-unused-arguments");
  }
  bool verbose = words_contain(command, "-v") || words_contain(command, "--verbose");
  g_autoptr(GPtrArray) jobs = has_any(command, no_link) ? NULL : plan_jobs(command, verbose);
  if (!jobs)
    return tool_run(command, (RunOptions){0});
  if (verbose)
    tools_show_commands();
  g_autoptr(Words) link_job = g_ptr_array_steal_index(jobs, jobs->len - 1);
  return run_compile_jobs(jobs) ?: link_program(options, link_job);
}

int main(int argc G_GNUC_UNUSED, char **argv) {
  g_autofree char *name = g_path_get_basename(argv[0]);
  g_set_prgname(name);
  g_auto(Options) options = options_parse(argv + 1);
  if (has_any(options.clang, (const char *const[]){"--help", "-help", NULL})) {
    options_print_help();
    return 0;
  }
  if (words_contain(options.clang, "--version"))
    printf("%s %s\n", name, LOCKSTEP_VERSION);
  scratch_begin();
  return drive(&options);
}
