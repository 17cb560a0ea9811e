/* Prints top's snapshots: in place on a terminal, and otherwise one after another. */
#ifndef TLD_CLI_TOP_VIEW_H
#define TLD_CLI_TOP_VIEW_H

#include "cli/printout.h"
#include "top/snapshot.h"

/* It must stay where it is. */
struct top_view {
    struct printout printout;
    bool in_place;
    bool has_limit;   /* the user has said how many rows to print */
    uint64_t printed; /* snapshots so far */
    tld_bytes text;   /* the picture, or what is being printed */
    size_t unsent;    /* how much at its end has yet to be printed */
    tld_writer out;   /* adds to the text */
};

/* Checks the table options, and opens the output. */
void view_open(struct top_view *view, const struct options *options);

/* Redraws the terminal, which has been taken. `lead` is shown in place of the figures, if set. */
void view_draw(struct top_view *view, const struct snapshot *snapshot, const char *lead);

/* Makes a snapshot the next to be sent. Nothing may be unsent. */
void view_print(struct top_view *view, const struct snapshot *snapshot);

/* Writes until the output takes nothing for `patience_ms`. Returns whether all is sent. */
bool view_send(struct top_view *view, int patience_ms);

/* The caller closes the output, if there is anything to keep. */
void view_free(struct top_view *view);

#endif
