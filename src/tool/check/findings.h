/* The problems that check has found in each file, and the ways to print them. */
#ifndef TLD_CHECK_FINDINGS_H
#define TLD_CHECK_FINDINGS_H

#include "base/arena.h"
#include "base/array.h"
#include "base/problem.h"
#include "base/writer.h"
#include "cli/command.h"

struct finding {
    size_t file;
    unsigned stream; /* 0 for the whole file */
    tld_problem problem;
};

struct checked_file {
    const char *name;
    size_t counts[TLD_ERROR + 1]; /* of its findings, by severity */
    uint64_t networks;
    uint64_t inferences;
    uint64_t regions; /* finished ones */
    bool unreadable;
};

struct findings {
    TLD_ARRAY(struct finding) items; /* file by file */
    TLD_ARRAY(struct checked_file) files;
    tld_severity failing; /* the least that fails a file */
    bool ignored[TLD_RULE_COUNT];
    tld_arena text;
};

extern const struct table findings_table;

/* Reads --strict and --ignore. */
void findings_init(struct findings *findings, const struct options *options);
void findings_free(struct findings *findings);

/* Starts the next file, for the caller to name. The result lasts until the next call. */
struct checked_file *findings_begin(struct findings *findings);

/* Keeps a problem of the current file, unless its rule is ignored. */
void findings_add(struct findings *findings, unsigned stream, const tld_problem *problem);

int findings_exit_status(const struct findings *findings);

tld_rows findings_rows(const struct findings *findings);
void findings_print_junit(struct findings *findings, tld_writer *out);

/* Says on stderr how each file did. */
void findings_sum_up(const struct findings *findings);

/* Each problem that fails a file, on stderr, for when no table is printed. */
void findings_say_failures(const struct findings *findings);

#endif
