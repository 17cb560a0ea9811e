/* Reads captures, and folders of them, for the commands that compare runs. */
#ifndef TLD_CLI_RUN_READER_H
#define TLD_CLI_RUN_READER_H

#include "cli/options.h"
#include "compare/runs.h"
#include "load/loader.h"

/* What a capture must be loaded with, to give a run. */
#define RUN_NEEDS (NEED_PROFILE | NEED_SPANS)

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

/* Appends the run of a capture that is already loaded, and takes over its profile. */
void run_list_add(struct run_list *list, const struct capture *capture, uint64_t skip);
void run_list_free(struct run_list *list);

/* That of --threshold, as a fraction. */
double chosen_threshold(const struct options *options);
/* That of --skip, which is 1 unless given. */
uint64_t chosen_skip(const struct options *options);

#endif
