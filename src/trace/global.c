/* The global collector, and the environment that starts it. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "common/descriptor.h"
#include "trace/collector.h"
#include "trace/libc.h"
#include "trace/registry.h"
#include "trace/thread_buffer.h"
#include "trace/trace_path.h"

/* How long exit() waits for a recorder that is stuck. */
#define PATIENCE_SECONDS 10

enum {
    OFF,
    UNINITIALISED
};

/* Any other value is the collector's id. */
unsigned tld_trace_state = UNINITIALISED;

/* For starting and stopping. Taken before the registry's lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static tld_collector *global;
static atomic_uint latest_id; /* of `global`, or of the last one, which may still be closing */

static pid_t process; /* differs in a child that ran no fork handlers, as of vfork() */
static atomic_bool is_exiting;
static TLD_THREAD_LOCAL bool called_exit;

/* What a child of fork() starts with, if the pattern has %p to give it a file of its own. */
static char inherited_pattern[PATH_MAX];
static unsigned inherited_flags;

static unsigned state(void)
{
    return __atomic_load_n(&tld_trace_state, __ATOMIC_RELAXED);
}

static void set_state(unsigned value)
{
    __atomic_store_n(&tld_trace_state, value, __ATOMIC_RELAXED);
}

TLD_PRINTF(1, 2) static void complain(const char *format, ...)
{
    char message[2 * TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(message, sizeof message, format);
    const char *text = message;
    char line[4 * TLD_MESSAGE_SIZE] = "tldecode-trace: ";
    size_t length = strlen(line);
    for (const char *end = text + strlen(text);
         text < end && length + sizeof(tld_glyph) < sizeof line;) {
        const tld_glyph glyph = tld_next_glyph(&text, end);
        memcpy(line + length, glyph.bytes, glyph.size);
        length += glyph.size;
    }
    line[length++] = '\n';
    /* Writing to a pipe that nobody reads would end the program. */
    struct pollfd stderr_state = {STDERR_FILENO, POLLOUT, 0};
    if (poll(&stderr_state, 1, 0) >= 0 && !(stderr_state.revents & POLLERR))
        (void)tld_write_all(STDERR_FILENO, line, length);
}

static tld_status take_problem(void *user, const tld_problem *problem)
{
    (void)user;
    complain("%s", problem->message);
    return TLD_OK;
}

static tld_status start_with(const tld_recorder *recorder, unsigned flags)
{
    global = tld_collector_new(recorder, flags, take_problem, NULL);
    if (!global)
        return TLD_E_MEMORY;
    latest_id = global->id;
    set_state(global->id);
    return TLD_OK;
}

/* Once another thread exits, a new trace would only empty the file of the last. */
static bool is_too_late(void)
{
    return is_exiting && !called_exit;
}

static tld_status start(const char *pattern, unsigned flags)
{
    tld_trace_path path;
    tld_recorder recorder;
    if (is_too_late())
        return TLD_OK;
    TLD_TRY(tld_choose_trace_path(&path, pattern));
    TLD_TRY((path.is_json ? tld_chrome_recorder : tld_capture_recorder)(&recorder, path.chosen));
    if (strcmp(path.chosen, path.asked) != 0)
        complain("tracing to %.300s, since %.300s is from before an exec", path.chosen, path.asked);
    if (pattern != inherited_pattern)
        (void)snprintf(inherited_pattern, sizeof inherited_pattern, "%s",
                       strstr(pattern, "%p") ? pattern : "");
    inherited_flags = flags;
    return start_with(&recorder, flags);
}

static unsigned flags_from_environment(void)
{
    const char *usage = tld_trusted_getenv("TLD_TRACE_USAGE");
    if (tld_same_text(usage, "always"))
        return TLD_USAGE_ALWAYS;
    return tld_same_text(usage, "never") ? TLD_USAGE_NEVER : 0;
}

static const char *why_not_started(tld_status status)
{
    if (status != TLD_E_WRITE)
        return tld_status_text(status);
    return errno == EWOULDBLOCK ? "another process is tracing to it; put %p in the name"
                                : strerror(errno);
}

static void start_from_environment(void)
{
    const bool inherits = *inherited_pattern;
    const char *pattern = inherits ? inherited_pattern : tld_trusted_getenv("TLD_TRACE");
    if (pattern && *pattern) {
        const tld_status status =
            start(pattern, inherits ? inherited_flags : flags_from_environment());
        if (status != TLD_OK)
            complain("cannot trace to %.300s: %s", pattern, why_not_started(status));
    }
    if (!global)
        set_state(OFF);
}

/* The child opens its own file only at its first event, since most children just exec. */
static void after_fork_in_child(void)
{
    if (state() >= TLD_FIRST_ID)
        set_state(*inherited_pattern ? UNINITIALISED : OFF);
    global = NULL;
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    process = getpid();
    is_exiting = called_exit;
}

static void watch_forks(void)
{
    process = getpid();
    (void)pthread_atfork(NULL, NULL, after_fork_in_child);
}

/* The guard is relaxed because a start can block, on a FIFO or on the last collector. */
static void enter(tld_guard *guard)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    tld_guard_enter(guard);
    tld_guard_relax(guard);
    pthread_once(&once, watch_forks);
}

static void lock_and_initialise(tld_guard *guard)
{
    enter(guard);
    pthread_mutex_lock(&lock);
    if (!global)
        tld_finish_collector(latest_id); /* a new trace may go to the same file */
    if (state() == UNINITIALISED)
        start_from_environment();
}

static void unlock(const tld_guard *guard)
{
    pthread_mutex_unlock(&lock);
    tld_guard_leave(guard);
}

TLD_NOINLINE static void initialise(void)
{
    tld_guard guard;
    lock_and_initialise(&guard);
    unlock(&guard);
}

/* The id of the global collector, or OFF. */
static unsigned global_id(void)
{
    if (state() == UNINITIALISED)
        initialise();
    return state();
}

__attribute__((constructor)) static void start_at_load(void)
{
    (void)global_id();
}

/* Another thread may be starting a trace, and may be stuck in malloc(). */
static void turn_off_at_exit(void)
{
    const struct timespec until =
        tld_timespec(tld_clock_ns(CLOCK_REALTIME) + PATIENCE_SECONDS * TLD_SECOND);
    const bool locked = pthread_mutex_timedlock(&lock, &until) == 0;
    set_state(OFF);
    if (locked) {
        global = NULL;
        pthread_mutex_unlock(&lock);
    }
}

/*
 * A destructor runs after the handlers of atexit(), so their regions are recorded too. The guard
 * keeps a second Ctrl-C from calling exit() again.
 */
__attribute__((destructor)) static void stop_at_exit(void)
{
    if (getpid() != process)
        return;
    tld_guard guard;
    enter(&guard);
    called_exit = true;
    is_exiting = true;
    turn_off_at_exit();
    if (!tld_finish_collectors(latest_id, PATIENCE_SECONDS * TLD_SECOND))
        complain("the trace may be cut: its recorder was stuck when the program exited");
    tld_guard_leave(&guard);
}

tld_status tld_trace_start(const char *path, unsigned flags)
{
    tld_guard guard;
    lock_and_initialise(&guard);
    const tld_status status = global ? TLD_E_INVALID : start(path, flags);
    if (status == TLD_E_WRITE)
        guard.error = errno;
    unlock(&guard);
    return status;
}

tld_status tld_trace_start_with(const tld_recorder *recorder, unsigned flags)
{
    tld_guard guard;
    lock_and_initialise(&guard);
    const bool running = global != NULL;
    if (!running)
        inherited_pattern[0] = '\0';
    const tld_status status = running ? TLD_E_INVALID : start_with(recorder, flags);
    unlock(&guard);
    if (running && recorder->close)
        (void)recorder->close(recorder->user);
    return status;
}

tld_status tld_trace_stop(void)
{
    tld_guard guard;
    enter(&guard);
    pthread_mutex_lock(&lock);
    tld_collector *collector = global;
    const unsigned id = latest_id;
    global = NULL;
    set_state(OFF);
    unlock(&guard);
    tld_finish_collector(id); /* even if another thread stopped it */
    return tld_collector_close(collector);
}

void tld_trace_edge(tld_edge edge, const char *label)
{
    const unsigned running = global_id();
    if (running)
        tld_buffer_event(running, edge, label);
}

static void mark_duration(tld_edge edge, const char *label)
{
    const unsigned running = global_id();
    if (running)
        tld_buffer_duration(running, edge, label);
}

void tld_trace_begin(const char *label)
{
    mark_duration(TLD_BEGIN, label);
}

void tld_trace_end(const char *label)
{
    mark_duration(TLD_END, label);
}

/* A scope holds its collector's id and its depth, so that it ends only what it began. */
uint64_t tld_scope_open(const char *label)
{
    const unsigned running = global_id();
    const uint32_t depth = running ? tld_buffer_begin(running, label) : 0;
    return depth ? (uint64_t)running << 32 | depth : 0;
}

void tld_scope_close(uint64_t scope)
{
    tld_buffer_end_at((unsigned)(scope >> 32), (uint32_t)scope);
}
