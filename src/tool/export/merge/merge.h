/*
 * Several runs in one output. Those whose clocks can be aligned share a timeline. Timelines have
 * nothing to do with one another, so they are kept from overlapping.
 */
#ifndef TLD_EXPORT_MERGE_MERGE_H
#define TLD_EXPORT_MERGE_MERGE_H

#include "export/merge/evidence.h"
#include "tables/table.h"

enum {
    MOST_MERGED = 1000 /* runs, since each is tried against every other */
};

/* One run, which the output calls a capture. */
struct member {
    unsigned number;  /* from 1, in the order given */
    const char *name; /* its file's, with its stream if the file gave several */
    uint32_t pid;     /* for a viewer: its own, unless that is missing or taken */
    struct timing timing;

    const struct member *host; /* the one that `tie` is about; NULL if there is none */
    struct tie tie;
    unsigned timeline; /* from 1; 0 if it has no times */
    uint64_t moved;    /* how much later its timeline is put, to be clear of the others */

    struct problem_log notes; /* the run's own, and then those on its alignment */
    size_t own_notes;
};

/* All zero is empty. */
struct merge {
    TLD_ARRAY(struct member) members;
    unsigned timelines;
    tld_arena text;
};

/* A row for each member of `results.merge`. */
extern const struct table captures_table;

/*
 * Adds a run, which has TIMING_NEEDS and must outlast the merge.
 * Errors: TLD_E_MEMORY; TLD_E_LIMIT past MOST_MERGED.
 */
tld_status merge_add(struct merge *merge, const struct run *run);

/* Gives each member its place, once all are added. Error: TLD_E_MEMORY. */
tld_status merge_align(struct merge *merge);
void merge_free(struct merge *merge);

/* A time of the member's, as the output has it. Times keep their order. */
uint64_t merged_time(const struct member *member, uint64_t time);

#endif
