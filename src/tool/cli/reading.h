/* The loader as commands use it: set up from the options, and reporting on stderr. */
#ifndef TLD_CLI_READING_H
#define TLD_CLI_READING_H

#include "cli/options.h"
#include "load/loader.h"

/* Reads --stream, --port, --filter, --follow and --skip. Problems and progress go to stderr. */
struct request request_from(const struct options *options, unsigned needs);

/* Reads only --port and --filter. */
struct traffic_filter filter_from(const struct options *options);

/* What request_from() sets, for a command that must do something of its own first. */
void print_problem(void *user, const struct capture *capture, const struct logged_problem *item);
void show_progress(void *user, uint64_t position, uint64_t size);

/*
 * Returns the exit status so far; with STATUS_TROUBLE there is nothing to print. capture_free() is
 * due in any case.
 */
int read_capture(struct capture *capture, const char *path, const struct request *request);

typedef void input_fn(void *user, const char *path);

/*
 * Visits the operand or, if that is a folder of runs, each capture in it but an earlier output.
 * Ends the program if there is none.
 */
void for_each_input(const char *operand, input_fn *visit, void *user);

#endif
