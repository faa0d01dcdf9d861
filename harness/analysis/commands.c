/* The table of subcommands. */
#include "harness/analysis/commands.h"

const Command analysis_commands[] = {
    {"show", "print a results file as tables", command_show},
    {"compare", "say what got better or worse between two results files", command_compare},
    {"history", "follow each kernel through a folder of results files", command_history},
    {"plot", "draw the plots of a results file", command_plot},
    {"export", "write results as CSV or as Google Benchmark's JSON", command_export},
    {"merge", "join the shards of a run into one results file", command_merge},
    {"claims", "say which of the paper's claims a folder of results bears out", command_claims},
    {"tex", "write the paper's numbers, tables and figures", command_tex},
    {0},
};
