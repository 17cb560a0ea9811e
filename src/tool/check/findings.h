/* The problems that check has found in each file, and its verdict on each. */
#ifndef TLD_CHECK_FINDINGS_H
#define TLD_CHECK_FINDINGS_H

#include "base/arena.h"
#include "check/expectations.h"
#include "input/stream.h"

struct finding {
    size_t file;
    unsigned stream; /* 0 for the whole file */
    tld_problem problem;
};

/* From best to worst. */
enum file_verdict {
    FILE_OK,
    FILE_FAILED,
    FILE_UNREADABLE
};

struct checked_file {
    const char *name;
    enum file_verdict verdict;
    size_t counts[TLD_ERROR + 1]; /* of its findings, by severity */
    uint64_t networks;
    uint64_t inferences; /* finished ones */
    uint64_t regions;
};

/* Set the first two, and zero the rest. */
struct findings {
    tld_severity failing; /* the least that fails a file */
    bool ignored[TLD_RULE_COUNT];
    TLD_ARRAY(struct finding) items; /* file by file */
    TLD_ARRAY(struct checked_file) files;
    tld_arena text;
};

/* Reports it, with the cause if the stream shows one, if nothing at all was timed. */
tld_status report_if_empty(const tld_profile *profile, const struct stream *stream,
                           const tld_problem_sink *sink);

void count_work(struct checked_file *file, const tld_profile *profile);

/* How much a problem counts against a file: advice is at most a note. */
tld_severity severity_in_check(const tld_problem *problem);

/* Keeps a problem of the last file, unless it is advice or ignored. Error: TLD_E_MEMORY. */
tld_status findings_add(struct findings *findings, unsigned stream, const tld_problem *problem);

enum file_verdict worst_verdict(const struct findings *findings);

/* Such as "ok, 1 network, 20 inferences, 1 note". */
struct name_list describe_file(const struct checked_file *file);

void findings_free(struct findings *findings);

#endif
