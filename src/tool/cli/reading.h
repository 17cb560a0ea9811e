/* The loader as commands use it: set up from the options, and reporting on stderr. */
#ifndef TLD_CLI_READING_H
#define TLD_CLI_READING_H

#include "cli/options.h"
#include "load/loader.h"

/* Reads --stream, --port, --filter, --follow and --skip. Problems and progress go to stderr. */
struct request request_from(const struct options *options, unsigned needs);

/* What request_from() sets, for a command that must do something of its own first. */
void print_problem(void *user, const struct capture *capture, const struct logged_problem *item);
void show_progress(void *user, uint64_t position, uint64_t size);

/*
 * Returns the exit status so far; with STATUS_TROUBLE there is nothing to print. capture_free() is
 * due in any case.
 */
int read_capture(struct capture *capture, const char *path, const struct request *request);

/*
 * For a capture that was read with `request->guid`: says what that stood for, where there is any
 * doubt. Returns false, after an error, if it stands for nothing.
 */
bool explain_trail(const struct capture *capture);

/* An earlier output in a folder of runs is passed over, but a capture there is not replaced. */
bool is_earlier_output(const char *path);

/* Says on stderr why a stream has no timeline messages, if it is whole and has none. */
void explain_no_messages(const struct run *run);

#endif
