/* What a profile holds, for the code in this project that walks all of it. */
#ifndef TLD_PROFILE_STORE_H
#define TLD_PROFILE_STORE_H

#include <tldecode/profile.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"
#include "base/packer.h"
#include "base/problem.h"

/* What Arm NN calls a layer that has no name. */
#define TLD_UNNAMED "<Unnamed>"

typedef TLD_ARRAY(tld_problem) tld_problem_list;
typedef TLD_ARRAY(tld_point) tld_point_list;

/* Totals that are found by name. */
typedef struct tld_totals {
    TLD_ARRAY(tld_total) items;
    tld_map by_name;
} tld_totals;

/* What fills a profile over time, such as the reader of a stream. All zero is none. */
typedef struct tld_profile_source {
    void *user;
    tld_status (*flush)(void *user); /* adds what it still holds, before the profile is finished */
    void (*release)(void *user);
    tld_status (*catch_up)(void *user); /* adds what is complete so far */
} tld_profile_source;

/* A layer of a JSON profile as the first release read it, for budgets and outlines of that time. */
typedef struct tld_former_layer {
    tld_id network;
    tld_id layer; /* what it is now, or TLD_NONE */
    const char *name;
    const char *backend;
} tld_former_layer;

enum tld_phase {
    TLD_PREPARING,      /* before any inference */
    TLD_BETWEEN_LAYERS, /* part of an inference's overhead */
    TLD_WITHIN_LAYER
};

/* A timed step that is no layer's workload, such as loading, or waiting for an NPU. */
typedef struct tld_stage {
    tld_id network;
    enum tld_phase phase;
    const char *name;
    const char *parent; /* the name of what includes its time, or NULL */
    tld_stats time;     /* once the profile is finished */
} tld_stage;

typedef struct tld_stage_run {
    tld_id stage;
    tld_id inference; /* or TLD_NONE */
    uint64_t duration;
} tld_stage_run;

/* What a source says of a layer's workload, by which another source's layer can be known for it. */
typedef struct tld_workload {
    tld_guid guid;   /* or TLD_NO_GUID */
    uint32_t inputs; /* how many tensors it takes, or 0 if unknown */
    enum {
        TLD_NAME_RECORDED,
        TLD_NAME_EMPTY,   /* with this and the next, the layer is called after its operator */
        TLD_NAME_WITHHELD /* as in a JSON profile before Arm NN 23.08 */
    } naming;
} tld_workload;

/* A kernel that a layer is known to run, from another run. */
typedef struct tld_untimed_kernel {
    tld_id layer;
    const char *name;
} tld_untimed_kernel;

/* In place of a statistic that a summary lacks. A sum that overflowed is UINT64_MAX. */
#define TLD_NOT_GIVEN (UINT64_MAX - 1)

/* Statistics that a source gives in place of samples. */
typedef struct tld_summary {
    enum {
        TLD_OF_NETWORK,
        TLD_OF_LAYER,
        TLD_OF_KERNEL,
        TLD_OF_SERIES
    } subject;
    tld_id id; /* for a kernel, its layer's */
    tld_stats stats;
    const char *kernel;
} tld_summary;

/* How an imported profile differs from a stream's. */
typedef struct tld_traits {
    bool is_summary;     /* it has summaries, and no inferences, spans or points */
    bool lacks_counts;   /* so counts and totals are as of one sample, and only serve to rank */
    bool lacks_starts;   /* its spans are laid end to end */
    bool orders_kernels; /* they are listed as they ran */
} tld_traits;

/* What the statistics need of a span. There are millions, so it is small. */
typedef struct tld_duration {
    tld_id inference; /* or TLD_NONE */
    uint32_t packed;  /* see tld_time_of() */
} tld_duration;

typedef TLD_ARRAY(tld_duration) tld_duration_list;
typedef TLD_ARRAY(tld_duration_list) tld_duration_lists;

/* As many entities as about 2 MB of stream hold: see graph/instalment.h. */
#define TLD_USUAL_INSTALMENT 8192

/* How much a profile keeps of the spans that it is given. */
enum tld_keeping {
    TLD_KEEP_SPANS,
    TLD_KEEP_DURATIONS, /* only each one's tld_duration; this and the next take no kernel runs */
    TLD_KEEP_NOTHING    /* inferences and spans go to the watcher, and are then dropped */
};

/*
 * Sees a profile that keeps nothing, and is not finished, when `inferences` and `spans` hold those
 * that have come since the last call. Networks and layers stay, and keep their ids.
 */
typedef struct tld_watcher {
    tld_status (*fn)(void *user, const tld_profile *profile);
    void *user;
} tld_watcher;

struct tld_profile {
    TLD_ARRAY(tld_network) networks;
    TLD_ARRAY(tld_layer) layers;
    TLD_ARRAY(tld_connection) connections;
    TLD_ARRAY(tld_inference) inferences;
    TLD_ARRAY(tld_span) spans;
    TLD_ARRAY(tld_thread) threads;
    TLD_ARRAY(tld_kernel_run) kernel_runs;
    TLD_ARRAY(tld_series) series;
    TLD_ARRAY(tld_point_list) points; /* one list for each series */
    TLD_ARRAY(tld_former_layer) former_layers;
    TLD_ARRAY(tld_stage) stages; /* by network, and each after the one that it is part of */
    TLD_ARRAY(tld_stage_run) stage_runs;
    TLD_ARRAY(tld_workload) workloads; /* by layer, up to the last that has one */
    TLD_ARRAY(tld_untimed_kernel) untimed_kernels;
    TLD_ARRAY(tld_summary) summaries;
    TLD_ARRAY(tld_stats) series_summaries; /* by series */
    tld_traits traits;
    tld_duration_lists durations;        /* by layer */
    tld_duration_lists kernel_durations; /* by layer: of all the kernels in each of its spans */
    tld_duration_lists unattributed;     /* by network */
    tld_packer long_times;               /* the durations of over two seconds */
    size_t settled_inferences;           /* this and the next: see tld_settle_spans() */
    uint64_t settled_spans;              /* all of them, once the profile is finished */
    uint64_t finished_and_dropped;       /* inferences */
    tld_totals backends;
    tld_totals kernels;
    tld_problem_list problems;
    tld_problem_list advice;

    tld_id region_group;   /* or TLD_NONE */
    tld_map region_by_key; /* each map holds an id plus one */
    tld_map thread_by_id;
    uint64_t seed; /* of the hashes of names */
    tld_arena storage;
    tld_profile_source source;
    enum tld_keeping keeps;
    tld_watcher watcher;
    tld_watcher auditor; /* a second one, for the checks of the stream */
    size_t instalment;   /* of a stream: how many entities to gather at a time */
    bool has_dropped;    /* some inferences, so its statistics are only of the last instalment */
    bool is_for_details; /* so an importer takes a network that has no times too */
    bool finished;
};

static inline uint64_t tld_time_of(const tld_profile *profile, tld_duration duration)
{
    return tld_unpack(&profile->long_times, duration.packed);
}

/* Whether an inference counts in its network's latency. */
static inline bool tld_inference_counts(const tld_inference *inference)
{
    return inference->finished && !inference->asynchronous && !inference->untimed &&
           !inference->skipped;
}

/* Whether the spans in an inference, or in TLD_NONE, count: not if it is unfinished or skipped. */
static inline bool tld_spans_count_in(const tld_profile *profile, tld_id id)
{
    return id == TLD_NONE ||
           (profile->inferences.at[id].finished && !profile->inferences.at[id].skipped);
}

static inline bool tld_span_counts(const tld_profile *profile, const tld_span *span)
{
    return tld_spans_count_in(profile, span->inference);
}

/* Whether a layer without spans may have run all the same, so that its total is unknown, not 0. */
static inline bool tld_time_is_unknown(const tld_network *network, const tld_layer *layer)
{
    return layer->time.count == 0 && !layer->is_region &&
           (network->asynchronous > 0 || network->unattributed > 0 || network->latency.count == 0);
}

/* The place of the first kernel run in that span or a later one. */
static inline size_t tld_first_kernel_run(const tld_profile *profile, tld_id span)
{
    size_t low = 0;
    for (size_t high = profile->kernel_runs.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (profile->kernel_runs.at[middle].span < span)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* These two copy the text. Error: TLD_E_MEMORY. */
tld_status tld_set_operator(tld_profile *profile, tld_id layer, const char *op_type);
tld_status tld_add_former_layer(tld_profile *profile, tld_former_layer former);

/* Copies the name, which may be NULL. Error: TLD_E_MEMORY. */
tld_status tld_name_network(tld_profile *profile, tld_id network, const char *name);

/* What follows from a mean: little, unless `count` is 1. The total is left at 0. */
tld_stats tld_stats_of_mean(uint64_t count, uint64_t mean);

/* A network's comes before its layers', and each series has one in turn. Error: TLD_E_MEMORY. */
tld_status tld_add_summary(tld_profile *profile, tld_summary summary);

/* Error: TLD_E_MEMORY. */
tld_status tld_set_workload(tld_profile *profile, tld_id layer, tld_workload workload);

static inline tld_workload tld_workload_of(const tld_profile *profile, tld_id layer)
{
    return layer < profile->workloads.count ? profile->workloads.at[layer]
                                            : (tld_workload){TLD_NO_GUID};
}

/* Finds or makes the total of that name. Error: TLD_E_MEMORY. */
tld_status tld_find_total(tld_profile *profile, tld_totals *totals, const char *name, tld_id *id);

/* Sinks that add to the profile's problems and to its advice. */
tld_problem_sink tld_problem_sink_of(tld_profile *profile);
tld_problem_sink tld_advice_sink_of(tld_profile *profile);

/* Adds an inference to its network's counts of those that give no latency. */
static inline void tld_count_outcome(tld_network *network, const tld_inference *inference)
{
    network->unfinished += !inference->finished && !inference->failed;
    network->failed += inference->failed;
    network->asynchronous += inference->asynchronous;
}

/*
 * Takes from the spans what the statistics need, and lets go of what the profile does not keep. The
 * inferences so far must have all their spans. A profile that keeps its spans has this done once,
 * when it is finished. Errors: TLD_E_MEMORY; what a watcher returned.
 */
tld_status tld_settle_spans(tld_profile *profile, bool is_last);

/*
 * Between two feeds of the parser: hands the watcher every inference that is complete, without
 * waiting for more to gather. Errors: as above.
 */
tld_status tld_profile_catch_up(tld_profile *profile);

/* Frees the spans and durations of a finished profile, which leaves its statistics. */
void tld_drop_times(tld_profile *profile);

/* Adds to a profile that is filled and has its lists and operators, but is not yet measured. */
typedef tld_status tld_amend_fn(void *user, tld_profile *profile);

/* As tld_profile_finish(), with a call of `amend` unless that is NULL. */
tld_status tld_finish_amended(tld_profile *profile, uint64_t skip, tld_amend_fn *amend, void *user);

#endif
