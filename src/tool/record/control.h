/* The recorder's side of the conversation with one application. */
#ifndef TLD_RECORD_CONTROL_H
#define TLD_RECORD_CONTROL_H

#include <tldecode/encoder.h>
#include <tldecode/parser.h>

#include "cli/options.h"
#include "record/script.h"

/* What is asked of every application. */
struct plan {
    const struct options *options; /* for --counters */
    bool activates;
    bool selects;
    uint32_t period_us;
    struct script script;
};

struct control {
    int fd;
    const struct plan *plan;
    const tld_parser *parser;
    tld_encoder *encoder; /* NULL until the application is acknowledged */
    bool can_toggle;      /* its release knows how to activate the timeline */
    bool ready;           /* it has sent its counters */
    bool asked_again;     /* for its networks */
    bool silenced;
    size_t next_step;
    uint64_t resume_ns; /* when the script goes on */
    uint32_t pid;
    char process[64];
};

void plan_read(struct plan *plan, const struct options *options);

/* Registers the callbacks that answer the application. `fd` and `plan` are set already. */
tld_status control_attach(struct control *control, tld_parser *parser);
void control_free(struct control *control);

/* For a peer that is not recorded: spares it the three seconds that it would wait. */
void control_acknowledge(struct control *control);

/* Has the application report the networks that it loaded before it was acknowledged. */
void control_ask_for_networks(struct control *control);

/* Runs the script as far as it is due, and returns when it next is, or UINT64_MAX. */
uint64_t control_run_script(struct control *control, uint64_t now);

/* Turns the timeline and the counters off, for good. */
void control_silence(struct control *control);

#endif
