/*
 * Records a program's own timeline, for tldecode or Perfetto to read; link with libtldecode-trace.
 *
 * Put TLD_TRACE_FUNCTION() or TLD_TRACE_REGION("tag") in any scope, and run the program with
 * TLD_TRACE=FILE. Every function here may be called from any thread, but not from a signal handler.
 * A handler may call exit(), and the trace is then completed.
 */
#ifndef TLDECODE_TRACE_H
#define TLDECODE_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <tldecode/status.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum {
    TLD_MAX_LABEL = 1024,    /* bytes; a longer label is cut, and that is reported */
    TLD_MAX_DURATIONS = 1024 /* manual ones open on one thread; past it the oldest is unpaired */
};

/* No recursion on a stack of 8 MiB gets this deep. A loop that longjmp()s out of regions does. */
enum {
    TLD_MAX_NESTING = 524288 /* regions open on one thread; past it the inner half are ended */
};

typedef enum tld_edge {
    TLD_BEGIN,
    TLD_END
} tld_edge;

/* One edge of a region, as a recorder gets it. Later releases may append fields. */
typedef struct tld_trace_event {
    tld_edge edge;
    const char *label;
    uint64_t timestamp; /* nanoseconds on CLOCK_MONOTONIC */
    uint64_t thread_id;
    uint64_t region; /* counted from 1; an end has the number of its beginning */
    uint64_t parent; /* the region that was innermost when this one began, or 0 */
    bool nested;     /* false for a manual duration, which may overlap others */
} tld_trace_event;

/* A reading of resource use. Later releases may append fields. */
typedef struct tld_usage {
    uint64_t timestamp;
    uint64_t maxrss; /* the peak so far, in KiB */
    uint64_t minflt; /* minor page faults since the reading before */
} tld_usage;

/*
 * Where a collector's events go. The functions are called one at a time, on a thread of the
 * collector's or the one that closes it, with each thread's events in order; any may be NULL. After
 * a failure only `close` is called.
 */
typedef struct tld_recorder {
    tld_status (*event)(void *user, const tld_trace_event *event);
    tld_status (*usage)(void *user, const tld_usage *usage);
    tld_status (*flush)(void *user); /* about twice a second */
    tld_status (*close)(void *user);
    void *user;
} tld_recorder;

/*
 * Make a recorder that writes a file: a timeline capture, or a Chrome trace. Give it to a
 * collector, or call its `close` yourself.
 * Errors: TLD_E_MEMORY; TLD_E_WRITE with errno, which is EWOULDBLOCK if another process is tracing
 * to the file.
 */
tld_status tld_capture_recorder(tld_recorder *recorder, const char *path);
tld_status tld_chrome_recorder(tld_recorder *recorder, const char *path);

enum tld_trace_flag {
    TLD_USAGE_ALWAYS = 1 << 0, /* at every event, in place of at most once a millisecond */
    TLD_USAGE_NEVER = 1 << 1
};

typedef struct tld_collector tld_collector;

/*
 * Copies the recorder and takes over its closing. `flags` is a set of enum tld_trace_flag.
 * `problem`, which may be NULL, hears on the collector's thread of what was unpaired, cut, dropped
 * or not written. Without memory, closes the recorder and returns NULL. tld_collector_close() is
 * what frees the result.
 */
tld_collector *tld_collector_new(const tld_recorder *recorder, unsigned flags,
                                 tld_problem_fn *problem, void *user);

/*
 * Stamps an event with the time and the thread. The label is copied. These events nest: an end is
 * of the thread's innermost region, whatever its label, which may be NULL. A thread that gets
 * 32 MiB ahead of the recorder waits for it.
 */
void tld_collector_event(tld_collector *collector, tld_edge edge, const char *label);

/* The same for a manual duration, whose end is of the thread's latest beginning with that label. */
void tld_collector_duration(tld_collector *collector, tld_edge edge, const char *label);

/*
 * Ends the nested regions that are still open, records all, and frees the collector, which no
 * thread may be given again. In a child of fork() an inherited collector records nothing.
 * Errors: the recorder's first; TLD_E_MEMORY if events were dropped.
 */
tld_status tld_collector_close(tld_collector *collector);

/*
 * The global collector, which reports problems on stderr. TLD_TRACE starts it, and it is stopped at
 * exit. A path that ends in .json gets a Chrome trace, and %p in it stands for the pid. A trace
 * from before an exec is kept: after run.bin comes run.1.bin.
 * Errors: those of the recorders; TLD_E_INVALID if it is running already.
 */
tld_status tld_trace_start(const char *path, unsigned flags);
/* Takes over the recorder, and closes it even on failure. */
tld_status tld_trace_start_with(const tld_recorder *recorder, unsigned flags);
/*
 * Returns once the file is whole, as is needed before an exec. Safe while other threads trace or
 * stop it, and while it is off. Errors: as tld_collector_close().
 */
tld_status tld_trace_stop(void);

/* As tld_collector_event(), for the global collector; nothing happens while that is off. */
void tld_trace_edge(tld_edge edge, const char *label);

/* A manual duration on the global collector. Both calls are made on one thread. */
void tld_trace_begin(const char *label);
void tld_trace_end(const char *label);

/* What follows serves the macros, and is not for direct use. */
extern unsigned tld_trace_state; /* 0 while tracing is off */
uint64_t tld_scope_open(const char *label);
void tld_scope_close(uint64_t scope);

__attribute__((always_inline, no_instrument_function)) static inline uint64_t
tld_scope_enter(const char *label)
{
    return __builtin_expect(__atomic_load_n(&tld_trace_state, __ATOMIC_RELAXED) != 0, 0)
               ? tld_scope_open(label)
               : 0;
}

__attribute__((no_instrument_function)) static inline void tld_scope_leave(const uint64_t *scope)
{
    if (*scope)
        tld_scope_close(*scope);
}

#define TLD_PASTE_AS_IS(a, b) a##b
#define TLD_PASTE(a, b) TLD_PASTE_AS_IS(a, b)

/* A region lasts from the macro to the end of its scope, however the scope is left. */
#ifdef TLD_TRACE_DISABLE
#define TLD_TRACE_REGION(label) ((void)sizeof(label))
#define TLD_TRACE_BEGIN(label) ((void)sizeof(label))
#define TLD_TRACE_END(label) ((void)sizeof(label))
#else
#define TLD_TRACE_REGION(label)                                                                    \
    __attribute__((cleanup(tld_scope_leave), unused)) const uint64_t TLD_PASTE(                    \
        tld_scope_, __COUNTER__) = tld_scope_enter(label)
#define TLD_TRACE_BEGIN(label) tld_trace_begin(label)
#define TLD_TRACE_END(label) tld_trace_end(label)
#endif
#define TLD_TRACE_FUNCTION() TLD_TRACE_REGION(__func__)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
