/* The subcommands of lockstep-bench that read results. argv[0] is the subcommand's name. Each
   answers --help and --version itself, and returns the exit status or exits with it. */
#pragma once

enum { EXIT_FINE = 0, EXIT_REGRESSION = 1, EXIT_WRONG_OUTPUT = 2, EXIT_USAGE = 3 };

typedef struct {
  const char *name, *summary;
  int (*run)(int argc, char **argv);
} Command;

/* Ends with a NULL name. */
extern const Command analysis_commands[];

int command_show(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_history(int argc, char **argv);
int command_export(int argc, char **argv);
int command_merge(int argc, char **argv);
int command_plot(int argc, char **argv);
int command_claims(int argc, char **argv);
int command_tex(int argc, char **argv);
