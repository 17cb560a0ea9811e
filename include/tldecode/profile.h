/*
 * The profile: where a run's time went, by network, layer, inference and thread.
 *
 * Fill it from a parser with tld_profile_attach(), or from any other source through the builder.
 * Then call tld_profile_finish(), and read it. Times are whole nanoseconds.
 */
#ifndef TLDECODE_PROFILE_H
#define TLDECODE_PROFILE_H

#include <tldecode/parser.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The place of an item among those of its kind in one profile, from 0. */
typedef uint32_t tld_id;

#define TLD_NONE UINT32_MAX
#define TLD_NO_GUID UINT64_MAX

/* Quantiles are exact and interpolate linearly. With a count of 0, all is 0. */
typedef struct tld_stats {
    uint64_t count;
    uint64_t total;
    uint64_t min;
    uint64_t median;
    uint64_t mean;
    uint64_t p95;
    uint64_t max;
    uint64_t stddev; /* of a sample: the sum of squares is divided by count - 1 */
} tld_stats;

/* One finished stretch of time: a run of a layer's workload, or of a region. */
typedef struct tld_span {
    uint64_t start;
    uint64_t duration;
    tld_guid guid; /* or TLD_NO_GUID */
    tld_id network;
    tld_id inference; /* or TLD_NONE */
    tld_id layer;     /* TLD_NONE if the time is unattributed */
    tld_id thread;    /* or TLD_NONE */
} tld_span;

typedef struct tld_connection {
    tld_id from; /* both are layers */
    tld_id to;
} tld_connection;

typedef struct tld_point {
    uint64_t timestamp;
    uint64_t value;
} tld_point;

/*
 * What a layer is, for tld_profile_describe_layer(). NULL or 0 says nothing. Later releases may
 * append fields, so start from all zero and set `size`.
 */
typedef struct tld_layer_details {
    size_t size;               /* sizeof(tld_layer_details) */
    const char *op_type;       /* Arm NN's name for the kind of layer, such as "Convolution2d" */
    const char *input_shape;   /* of its first input, such as "1x32x32x3" */
    const char *weights_shape; /* in Arm NN's order; of a matrix product, its second input */
    const char *output_shape;
    const char *data_layout; /* "NHWC", "NCHW", "NDHWC" or "NCDHW" */
    const char *data_type;
    const char *method;
    uint64_t macs; /* if 0, they are counted from the operator, the shapes and the layout */
} tld_layer_details;

/* Only a profile makes the types from here on, so later releases may append fields to them. */

typedef struct tld_network {
    uint32_t number;      /* from 1; 0 for the group that holds the regions outside any network */
    const tld_id *layers; /* by index; its regions are among them */
    size_t layer_count;
    size_t region_count;
    const tld_connection *connections; /* without repeats, by `to` and then `from` */
    size_t connection_count;
    const tld_id *inferences; /* all of them, by number */
    size_t inference_count;
    tld_stats latency;   /* of the inferences whose time is known, less those skipped */
    uint64_t unfinished; /* inferences, other than those that failed */
    uint64_t unfinished_spans;
    uint64_t overhead;               /* the total of inference time outside any workload */
    uint64_t unattributed;           /* the total of workload time that no layer can be given */
    const char *unattributed_reason; /* NULL if there is none */
    uint64_t load_time;              /* this and the next are 0 if unknown */
    uint64_t optimize_time;
    bool by_kernel_time;      /* its GPU layers only queue work, so kernel time ranks them */
    uint64_t failed;          /* inferences */
    uint64_t asynchronous;    /* inferences */
    uint64_t p99;             /* the 99th percentile of `latency` */
    uint64_t median_overhead; /* of one inference */
    uint64_t macs;            /* the multiply-accumulates of one inference, or 0 if unknown */
    const char *name;         /* NULL if its source gives none */
} tld_network;

/* A layer, or a region: all the named spans that share a name and a parent. */
typedef struct tld_layer {
    tld_id network;
    uint32_t index; /* from 1 within its network */
    tld_id parent;  /* the layer or region that a region is under, or TLD_NONE */
    bool is_region;
    const char *name;    /* as recorded */
    const char *label;   /* the name, with " #INDEX" after it if that is needed to tell it apart */
    const char *backend; /* NULL if unknown */
    tld_stats time;
    uint64_t self_time;       /* the total, less that of the regions under it */
    tld_stats kernel_time;    /* over the spans that have kernels */
    double share;             /* a percentage of its network's workload or kernel time */
    const char *op_type;      /* Arm NN's name for the kind of layer, or NULL if unknown */
    uint64_t p99;             /* the 99th percentile of `time` */
    uint64_t kernel_p99;      /* and of `kernel_time` */
    double median_share;      /* as `share`, but with each layer at its median; 0 for a region */
    const char *input_shape;  /* of its first input, such as "1x32x32x3"; NULL if unknown */
    const char *output_shape; /* this and the next two are NULL if unknown too */
    const char *data_type;    /* of its output, such as "Float32" */
    const char *method;       /* how a backend computes a convolution, such as "GEMM" */
    uint64_t macs;            /* the multiply-accumulates of one run, or 0 if unknown */
} tld_layer;

typedef struct tld_inference {
    tld_span span;   /* its `layer` is TLD_NONE, and its duration is 0 unless it is finished */
    uint32_t number; /* from 1 within its network */
    bool finished;   /* it ended, and all of it arrived; if not, its spans count in no statistic */
    bool skipped;    /* as warm-up, and its spans with it */
    uint64_t overhead;
    bool failed;       /* it ended, but one of its workloads did not; so it is not `finished` */
    bool asynchronous; /* it is `finished`, but ended before its work began: its duration is 0 */
    bool untimed;      /* it is `finished`, but only its parts were timed: its duration is 0 */
} tld_inference;

typedef struct tld_thread {
    uint64_t id; /* as recorded */
} tld_thread;

/* The spans of one backend, or the runs of one kernel, that are not skipped. */
typedef struct tld_total {
    const char *name;
    uint64_t count;
    uint64_t total;
    double share;      /* a percentage of all of its kind */
    uint64_t inserted; /* of a backend's total: the copies and conversions that Arm NN added */
} tld_total;

/* One kernel's time within a span. It has no start. */
typedef struct tld_kernel_run {
    tld_id span;
    tld_id kernel;
    uint64_t duration;
} tld_kernel_run;

/* The samples of one counter. */
typedef struct tld_series {
    const char *name;
    const char *units; /* NULL for none */
    bool is_delta; /* each value is the change since the last, so that `total` means something */
    bool is_timed; /* false if the timestamps never advance, and so are not times */
    const tld_point *points;
    size_t point_count;
    uint64_t total;
    uint64_t min;
    uint64_t max;
    double multiplier; /* turns the values, which are as sent, into `units`; NaN if unknown */
} tld_series;

typedef struct tld_profile tld_profile;

/* Returns NULL without memory. */
tld_profile *tld_profile_new(void);
void tld_profile_free(tld_profile *profile);

/*
 * Registers the callbacks that fill the profile from one stream; they are done when the stream
 * ends. The profile must last as long as the parser is fed. Without memory, the parse ends with
 * TLD_E_MEMORY; at a second stream, unless tld_parser_clear() was called, with TLD_E_INVALID.
 * Errors: TLD_E_MEMORY; TLD_E_LIMIT if the parser has no room for a callback; TLD_E_INVALID if the
 * profile is attached or finished already.
 */
tld_status tld_profile_attach(tld_profile *profile, tld_parser *parser);

/*
 * The builder. Text is copied, and a function that makes an item stores its id in `*id`.
 * Errors: TLD_E_MEMORY; TLD_E_INVALID for an id that the profile has not given out, for items of
 * two networks where one is meant, for a span that ends past UINT64_MAX, or once the profile is
 * finished.
 */
tld_status tld_profile_add_network(tld_profile *profile, tld_id *id);
/* The group for regions outside any network, made at the first call. */
tld_status tld_profile_add_region_group(tld_profile *profile, tld_id *id);
/* `backend`, like `units` below, may be NULL. */
tld_status tld_profile_add_layer(tld_profile *profile, tld_id network, const char *name,
                                 const char *backend, tld_id *id);
/*
 * Sets the details that are given, and keeps the layer's others. MACs are counted for convolutions,
 * fully connected layers and matrix products, and stay unknown if the shapes do not fit the
 * operator. Also TLD_E_INVALID: for a region, or if `size` is too small.
 */
tld_status tld_profile_describe_layer(tld_profile *profile, tld_id id,
                                      const tld_layer_details *details);
/* Finds or makes the region of that name under `parent`, which may be TLD_NONE. */
tld_status tld_profile_add_region(tld_profile *profile, tld_id network, tld_id parent,
                                  const char *name, tld_id *id);
tld_status tld_profile_connect(tld_profile *profile, tld_id from, tld_id to);
/* Finds or makes the thread. */
tld_status tld_profile_add_thread(tld_profile *profile, uint64_t thread_id, tld_id *id);
/* Reads neither `span->inference` nor `span->layer`. */
tld_status tld_profile_add_inference(tld_profile *profile, const tld_span *span, bool finished,
                                     tld_id *id);
tld_status tld_profile_add_span(tld_profile *profile, const tld_span *span);
/* A kernel that ran in the span added last. */
tld_status tld_profile_add_kernel_run(tld_profile *profile, const char *kernel, uint64_t duration);
/* Counts a span that lacks its start or its end. */
tld_status tld_profile_add_unfinished(tld_profile *profile, tld_id network);
/* Says why the network has spans with no layer. The first reason is kept. */
tld_status tld_profile_explain_unattributed(tld_profile *profile, tld_id network,
                                            const char *reason);
/* How long the network took to load and to optimise; 0 for unknown. */
tld_status tld_profile_set_preparation(tld_profile *profile, tld_id network, uint64_t load_time,
                                       uint64_t optimize_time);
tld_status tld_profile_add_series(tld_profile *profile, const char *name, const char *units,
                                  bool is_delta, tld_id *id);
tld_status tld_profile_add_point(tld_profile *profile, tld_id series, tld_point point);
/* Keeps something that is wrong with the run. Its rule's name must be in static storage. */
tld_status tld_profile_add_problem(tld_profile *profile, const tld_problem *problem);

/*
 * Works out the statistics, leaving out the first `skip` inferences of each network. An attached
 * profile is filled when its stream ends, so call this after tld_parser_finish(), or from an end
 * callback. Any earlier, the profile holds what has come and a lost-bytes problem, and the rest of
 * the stream ends the parse with TLD_E_INVALID.
 * Errors: TLD_E_MEMORY, after which the profile can only be freed; TLD_E_INVALID if it is finished;
 * any that attaching or filling it had.
 */
tld_status tld_profile_finish(tld_profile *profile, uint64_t skip);

/*
 * Each of these returns an item, or NULL past the last and while the profile is not finished. The
 * item and all that it points to are the profile's, and last until it is freed.
 */
const tld_network *tld_profile_network(const tld_profile *profile, size_t id);
const tld_layer *tld_profile_layer(const tld_profile *profile, size_t id);
const tld_inference *tld_profile_inference(const tld_profile *profile, size_t id);
const tld_span *tld_profile_span(const tld_profile *profile, size_t id);
const tld_thread *tld_profile_thread(const tld_profile *profile, size_t id);
const tld_total *tld_profile_backend(const tld_profile *profile, size_t id);
const tld_total *tld_profile_kernel(const tld_profile *profile, size_t id);
const tld_kernel_run *tld_profile_kernel_run(const tld_profile *profile, size_t id); /* by span */
const tld_series *tld_profile_series(const tld_profile *profile, size_t id);
/* What is wrong with the run, such as an inference that never ended. */
const tld_problem *tld_profile_problem(const tld_profile *profile, size_t id);
/* What could mislead a reader of a sound run, such as a slow first inference. */
const tld_problem *tld_profile_advice(const tld_profile *profile, size_t id);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
