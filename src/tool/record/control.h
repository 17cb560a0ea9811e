/* The recorder's side of the conversation with one application. */
#ifndef TLD_RECORD_CONTROL_H
#define TLD_RECORD_CONTROL_H

#include <tldecode/encoder.h>
#include <tldecode/parser.h>

#include "record/notice.h"
#include "record/script.h"

/* What is asked of every application. */
struct plan {
    struct script script; /* unless it has an ENABLE, the timeline is turned on at the start */
    bool selects;         /* counters, as follows */
    uint32_t period_us;
    TLD_ARRAY(const char *) counters; /* names, uids or "all"; empty for all */
};

/* Starts with its first three fields set, and the rest zero. */
struct control {
    int fd;
    const struct plan *plan;
    struct notice_sink notices;
    const tld_parser *parser;
    tld_encoder *encoder; /* NULL until it is acknowledged; the owner frees it */
    bool can_toggle;      /* its release knows how to activate the timeline */
    bool has_counters;
    bool asked_for_networks;
    bool stopped;
    size_t next_step;
    uint64_t resume_ns; /* when the script goes on */
    uint32_t pid;
    char process[64];
};

/* Registers the callbacks that answer the application. */
tld_status control_attach(struct control *control, tld_parser *parser);

/* Even an application that is not recorded needs this, or it stalls for three seconds. */
void control_acknowledge(struct control *control);

/* Has the application report the networks that it loaded before it was acknowledged. */
void control_ask_for_networks(struct control *control);

/* Runs the script as far as it is due, and returns when it next is, or UINT64_MAX. */
uint64_t control_run_script(struct control *control, uint64_t now);

/* Turns the timeline and the counters off, for good. */
void control_stop(struct control *control);

#endif
