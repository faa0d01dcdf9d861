#include "tests/generator/trial.h"

#include "common/error.h"
#include "common/tree.h"
#include "harness/sim/protocol.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

/* Limits in CPU time and instructions, which give the same verdict on a busy machine. */
enum { STATUS_TIMED_OUT = 128 + SIGXCPU };
#define CPU_LIMIT "--cpu=90:100"
#define LIMIT "--limit=300000000"

const char *const outcome_names[] = {"passed", "wrong", "race", "crash", "hang", "build_error"};

typedef struct {
  int status; /* as a shell gives it */
  char *out, *err;
} Run;

/* One file of programs, in a temporary folder. */
typedef struct {
  const Setup *setup;
  char *folder;
  char **expected; /* a line for each program */
  unsigned count;
  OnFailure on_failure;
  Verdict *verdicts;
  Verdict *unbuilt; /* takes the failure of a build */
} Trial;

static void run_clear(Run *run) {
  g_free(run->out);
  g_free(run->err);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

void verdict_clear(Verdict *verdict) {
  g_free(verdict->detail);
  *verdict = (Verdict){0};
}

/* The command is `words` and then `more`, if any. */
static Run run(const char *folder, const char *const *words, char **more) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, "prlimit", "--core=0", CPU_LIMIT, NULL);
  g_strv_builder_addv(builder, (const char **)words);
  if (more)
    g_strv_builder_addv(builder, (const char **)more);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_autoptr(GError) error = NULL;
  Run result;
  int status;
  if (!g_spawn_sync(folder, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &result.out,
                    &result.err, &status, &error))
    die(2, "%s", error->message);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static Trial begin_trial(const Setup *setup, unsigned count, OnFailure on_failure,
                         Verdict *verdicts) {
  g_autoptr(GError) error = NULL;
  char *folder = g_dir_make_tmp("lockstep-fuzz-XXXXXX", &error);
  if (!folder)
    die(2, "%s", error->message);
  return (Trial){setup, folder, NULL, count, on_failure, verdicts, .unbuilt = verdicts};
}

static void end_trial(Trial *t) {
  g_auto(Run) removal = run(NULL, WORDS("rm", "-rf", t->folder), NULL);
  g_free(t->folder);
  g_strfreev(t->expected);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, end_trial)

/* Keeps the first failure, except that a finding yields to what the same build does unchecked. */
static void record(Verdict *verdict, Outcome outcome, const char *disabled, const char *detail) {
  if (verdict->outcome == PASSED)
    *verdict = (Verdict){outcome, disabled, g_strdup(detail)};
  else if (verdict->outcome == RACE && verdict->disabled == disabled)
    verdict->outcome = outcome;
}

/* What a command printed from its first error on, past any notes and warnings. */
static const char *complaint(const Run *failed) {
  return strstr(failed->err, "error") ?: failed->err;
}

static Outcome outcome_of_stop(const Run *stopped) {
  switch (stopped->status) {
  case STATUS_RACE:
  case STATUS_DIVERGENT_BARRIER:
  case STATUS_ABSENT_LANE:
  case STATUS_UNINITIALISED:
    return RACE;
  case STATUS_DEADLOCK:
  case STATUS_RUNAWAY:
  case STATUS_TIMED_OUT:
    return HANG;
  default:
    return CRASH;
  }
}

/* Runs the programs from `first` on. Returns the index after the last one that it judged. */
static unsigned simulate(const Trial *t, unsigned first, bool check, const char *disabled) {
  g_autofree char *simulator = tree_path("bin/lockstep-sim");
  g_autofree char *skipped = g_strdup_printf("%u", first);
  g_auto(Run) result =
      run(t->folder, WORDS(simulator, LIMIT, check ? "--check" : "--seed=1", "./program", skipped),
          NULL);
  unsigned next = first;
  for (char *line = result.out, *end; next < t->count && (end = strchr(line, '\n')); next++) {
    *end = '\0';
    if (!g_str_equal(line, t->expected[next])) {
      g_autofree char *detail = g_strdup_printf("got  %s\nwant %s\n", line, t->expected[next]);
      record(&t->verdicts[next], WRONG, disabled, detail);
    }
    line = end + 1;
  }
  if (next == t->count && result.status == 0)
    return next;
  next = MIN(next, t->count - 1);
  record(&t->verdicts[next], outcome_of_stop(&result), disabled, complaint(&result));
  return next + 1;
}

static bool is_stopped(const Trial *t) {
  for (unsigned i = 0; i < t->count; i++)
    if (t->on_failure == STOP && t->verdicts[i].outcome != PASSED)
      return true;
  return false;
}

static void simulate_all(const Trial *t, const char *disabled) {
  for (unsigned next = 0; next < t->count && !is_stopped(t);)
    next = simulate(t, next, t->setup->check, disabled);
  for (unsigned i = 0, next = 0; t->on_failure == SETTLE && i < t->count; i++)
    if (i >= next && t->verdicts[i].outcome == RACE && t->verdicts[i].disabled == disabled)
      next = simulate(t, i, false, disabled);
}

static bool build(const Trial *t, const char *disabled, const char *const *arguments) {
  const Setup *setup = t->setup;
  g_autofree char *arch = g_strconcat("--offload-arch=", setup->arch, NULL);
  g_autofree char *optimizer = g_strconcat("--lockstep-optimizer=", setup->optimizer, NULL);
  g_autofree char *disable = g_strconcat("--lockstep-disable=", disabled, NULL);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, setup->compiler, "-O3", "-w", "-fopenmp",
                          "-fopenmp-offload-mandatory", arch, optimizer, *disabled ? disable : NULL,
                          NULL);
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  g_auto(Run) result = run(t->folder, (const char *const *)command, setup->flags);
  if (result.status != 0)
    record(t->unbuilt, BUILD_ERROR, disabled, complaint(&result));
  return result.status == 0;
}

/* False if a build failed. The simulator runs the IR, so ptxas need not optimize. */
static bool try_source(const Trial *t, const char *source, const char *const *subsets) {
  g_autofree char *headers = tree_path("testing");
  if (!build(t, *subsets, WORDS("-I", headers, "-c", source, "-o", "program.o")))
    return false;
  for (const char *const *disabled = subsets; *disabled && !is_stopped(t); disabled++) {
    if (!build(t, *disabled, WORDS("program.o", "-Xcuda-ptxas", "-O0", "-lm", "-o", "program")))
      return false;
    simulate_all(t, *disabled);
  }
  return true;
}

/* Writes program.c, and returns the lines that its sequential form prints. */
static char **sequential_results(const Trial *t, Generator *const *programs) {
  g_autofree char *source = programs_source(programs, t->count);
  g_autofree char *path = g_build_filename(t->folder, "program.c", NULL);
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents_full(path, source, -1, G_FILE_SET_CONTENTS_NONE, 0666, &error))
    die(2, "%s", error->message);
  g_autofree char *clang = tree_path("lib/lockstep/toolchain/llvm/bin/clang");
  g_autofree char *headers = tree_path("testing");
  g_auto(Run) compiled = run(t->folder,
                             WORDS(clang, "-w", "-I", headers, "-fsanitize=undefined",
                                   "-fsanitize-trap=all", "program.c", "-o", "sequential"),
                             NULL);
  if (compiled.status != 0)
    die(2, "the generator wrote invalid C in %s: %s", path, compiled.err);
  g_auto(Run) result = run(t->folder, WORDS("./sequential"), NULL);
  if (result.status != 0)
    die(2, "the sequential form of %s ended with status %d", path, result.status);
  return g_strsplit(result.out, "\n", -1);
}

void try_programs(const Setup *setup, Generator *const *programs, unsigned count,
                  const char *const *subsets, OnFailure on_failure, Verdict *verdicts) {
  g_auto(Trial) t = begin_trial(setup, count, on_failure, verdicts);
  t.expected = sequential_results(&t, programs);
  g_auto(Verdict) whole = {0};
  if (count > 1)
    t.unbuilt = &whole;
  if (try_source(&t, "program.c", subsets) || count == 1)
    return;
  /* The builds before this one are judged, and the halves start from it. */
  while (!g_str_equal(*subsets, whole.disabled))
    subsets++;
  unsigned half = count / 2;
  try_programs(setup, programs, half, subsets, on_failure, verdicts);
  try_programs(setup, programs + half, count - half, subsets, on_failure, verdicts + half);
  for (unsigned i = 0; i < count; i++)
    if (verdicts[i].outcome == BUILD_ERROR)
      return;
  g_autofree char *detail =
      g_strdup_printf("only together with the next %u: %s", count - 1, whole.detail);
  record(verdicts, BUILD_ERROR, whole.disabled, detail);
}

void try_file(const Setup *setup, const char *path, const char *const *subsets, Verdict *verdict) {
  g_auto(Trial) t = begin_trial(setup, 1, SETTLE, verdict);
  t.expected = g_strsplit("PASS", "\n", -1);
  g_autofree char *source = g_canonicalize_filename(path, NULL);
  try_source(&t, source, subsets);
}

char **list_transforms(void) {
  g_autofree char *command = tree_path("bin/lockstep-opt");
  g_auto(Run) result = run(NULL, WORDS(command, "--list"), NULL);
  if (result.status != 0)
    die(2, "%s --list failed: %s", command, result.err);
  char **names = g_strsplit(g_strchomp(result.out), "\n", -1);
  for (char **name = names; *name; name++)
    (*name)[strcspn(*name, " ")] = '\0';
  return names;
}
