/*
 * What is kept of a trace while it is read. Events come in any order, so each leaves a small
 * record, and the profile is filled at the end. Functions fail with TLD_E_MEMORY, with what the
 * sink returned, or, at one of the limits, with TLD_E_LIMIT.
 */
#ifndef TLD_IMPORT_CHROME_TRACE_H
#define TLD_IMPORT_CHROME_TRACE_H

#include "import/chrome/decimal.h"
#include "input/source.h"
#include "profile/store.h"

struct json_object;

enum {
    MOST_RECORDS = 50 * 1000 * 1000, /* slices, their edges, kernels and samples */
    MOST_NAMES = 1000 * 1000,        /* of processes, tracks, labels and counters */
    MOST_NAME_BYTES = 256 << 20,
    DEEPEST_REGION = 1000
};

struct process {
    const char *name; /* or NULL */
    const char *pid;
    bool has_regions;
    bool has_counters;
    const char *title; /* a name that no other has */
};

/* A slice that later ones may be inside. */
struct enclosure {
    uint64_t end;
    uint32_t end_order;
    tld_id layer;
};

/* A pid and a tid. */
struct track {
    tld_id process;
    const char *tid;
    const char *name; /* or NULL */
    tld_id inference; /* the latest to begin on it, or TLD_NONE */
    TLD_ARRAY(struct enclosure) open;
};

enum role {
    ROLE_REGION,
    ROLE_LAYER,
    ROLE_INFERENCE,
    ROLE_UNATTRIBUTED
};

/* What the slices of one name on one track share. */
struct label {
    tld_id track;
    const char *name;
    enum role role;
    const char *backend;
    tld_layer_details details;
    bool shape_varies;
    bool is_begun;    /* by some event, and not only ended */
    bool is_exported; /* by tldecode, which gives the next four */
    bool is_declared; /* by a metadata event */
    uint32_t network_number;
    uint32_t index;
    uint32_t parent_index;
    tld_id network; /* this and the next are in the profile, or TLD_NONE */
    tld_id layer;
};

enum shape {
    SHAPE_WHOLE,
    SHAPE_UNFINISHED,
    SHAPE_BEGIN, /* this and the next are edges, until they are paired */
    SHAPE_END,
    SHAPE_SPENT
};

/* There are millions, so it is small. */
struct record {
    uint64_t start;
    union {
        uint64_t duration;
        uint64_t lane; /* of an edge: only those of one lane can pair */
    };
    tld_id label;
    tld_id extra;   /* or TLD_NONE */
    uint32_t order; /* in the file */
    union {
        uint32_t end_order; /* of its E event, or 0 */
        tld_id inference;   /* what it became, if it is one */
    };
    uint8_t shape;
    bool is_async;
    bool is_inference;
};

/* What our export says of one slice. */
struct extra {
    tld_guid guid;
    tld_id inference_number; /* 0 for no inference; TLD_NONE if it is not said */
    uint32_t first_kernel;
    uint32_t kernel_count;
    bool unfinished;
    bool failed;
    bool asynchronous;
};

struct kernel {
    const char *name;
    uint64_t duration;
};

struct sample {
    uint64_t time;
    struct decimal value;
};

struct counter {
    tld_id process;
    const char *name;
    const char *key; /* in `args` */
    bool key_is_units;
    bool is_unreadable;
    TLD_ARRAY(struct sample) samples;
};

/* A connection in our export, by the layers' indices. */
struct link {
    tld_id process;
    uint32_t network_number;
    uint32_t from;
    uint32_t to;
};

/* How often something went wrong, and where it first did. */
struct tally {
    uint64_t count;
    uint64_t offset;
};

/* The kinds of thing that trace_find() tells apart. */
enum table {
    TABLE_TEXT,
    TABLE_PROCESS,
    TABLE_TRACK,
    TABLE_LABEL,
    TABLE_COUNTER,
    TABLE_NETWORK,
    TABLE_LAYER
};

/* What something is known by. What a table does not need is 0 or NULL. */
struct key {
    enum table table;
    uint32_t numbers[4];
    const char *text;
};

struct entry {
    struct key key;
    tld_id id; /* TLD_NONE in a new entry, for the caller to set */
};

struct trace {
    tld_profile *profile;
    const tld_problem_sink *problems;
    uint64_t offset; /* of the event in hand */

    TLD_ARRAY(struct process) processes;
    TLD_ARRAY(struct track) tracks;
    TLD_ARRAY(struct label) labels;
    TLD_ARRAY(struct record) records;
    TLD_ARRAY(struct extra) extras;
    TLD_ARRAY(struct kernel) kernels;
    TLD_ARRAY(struct counter) counters;
    TLD_ARRAY(struct link) links;
    size_t processes_with_regions;
    uint32_t spent; /* of MOST_RECORDS */

    TLD_ARRAY(struct entry *) entries;
    tld_map entry_by_key;
    tld_arena storage;
    size_t name_bytes;

    struct tally bad_times;
    struct tally skipped;
    char skipped_phases[32];
    bool is_exported;
    bool is_traced;             /* by libtldecode-trace, which names itself in a note */
    bool noted[TLD_RULE_COUNT]; /* the rules that the export's own notes have */
};

/* trace.c. An entry never moves, and has its own copy of the text. */
tld_status trace_find(struct trace *trace, struct key key, struct entry **entry);
/* A lasting copy of `text`, which may be NULL. Equal texts share one. */
tld_status trace_keep(struct trace *trace, const char *text, const char **kept);
/* Counts one more record against the limit. */
tld_status trace_spend(struct trace *trace);
/* Gives the processes their titles, and notes which have regions outside any network. */
tld_status trace_survey_processes(struct trace *trace);
/* The region that keeps a process's own apart from the others'; TLD_NONE if it is alone. */
tld_status trace_process_region(struct trace *trace, tld_id process, tld_id *region);
void trace_free(struct trace *trace);
/* A member that is a string or a number, as text; else NULL. `object` may be anything. */
const char *member_text(struct json_object *object, const char *key);
/* A member that is a whole number; else `otherwise`. The second takes those below TLD_NONE. */
uint64_t member_wide_number(struct json_object *object, const char *key, uint64_t otherwise);
uint32_t member_number(struct json_object *object, const char *key, uint32_t otherwise);

/* document.c: all the steps. It reports a limit itself. */
tld_status chrome_read(struct source *source, tld_profile *profile,
                       const tld_problem_sink *problems);

/* events.c */
tld_status take_event(struct trace *trace, struct json_object *event);
tld_status report_skipped_events(const struct trace *trace);

/* counters.c */
tld_status take_samples(struct trace *trace, tld_id process, uint64_t time,
                        struct json_object *event);
tld_status add_counters(struct trace *trace);

/* pairing.c: leaves only slices that are whole or unfinished. */
tld_status pair_edges(struct trace *trace);

/* exported.c: what our own export says beyond the format. */
void exported_identify(struct json_object *event, struct label *label);
tld_status exported_describe(struct trace *trace, struct json_object *args, struct label *label);
tld_status exported_take_extra(struct trace *trace, struct json_object *args, tld_id *id);
tld_status exported_take_link(struct trace *trace, tld_id process, struct json_object *args);
tld_status exported_take_notes(struct trace *trace, struct json_object *other_data);
tld_status exported_add_networks(struct trace *trace);

/* onert.c: what ONE's names mean. */
tld_status onert_take_shape(struct trace *trace, struct json_object *args, struct label *label);
tld_status onert_add_networks(struct trace *trace);

/* slices.c: turns the records into inferences and spans, and frees them as it goes. */
tld_status add_slices(struct trace *trace);

#endif
