/* Reads captures, and folders of them, for the commands that compare runs. */
#ifndef TLD_CLI_RUN_READER_H
#define TLD_CLI_RUN_READER_H

#include "cli/options.h"
#include "compare/runs.h"
#include "load/problem_log.h"

/* All zero is empty. */
struct run_list {
    TLD_ARRAY(struct run_times) runs;
    struct problem_log notes; /* whatever bears on a verdict, each with the name of its file */
    tld_arena files;
    int status; /* the worst of any file */
};

/*
 * Appends a capture's run, or that of each capture in a folder, as --skip and the input options
 * say. A file that cannot be read is reported, and shows in `list->status`.
 */
void read_runs(struct run_list *list, const char *path, const struct options *options);
void run_list_free(struct run_list *list);

/* That of --threshold, as a fraction. */
double chosen_threshold(const struct options *options);

#endif
