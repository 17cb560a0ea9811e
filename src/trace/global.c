/* The global collector, and the environment that starts it. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "common/descriptor.h"
#include "trace/registry.h"
#include "trace/thread_buffer.h"

enum {
    OFF,
    UNINITIALISED
};

/* Any other value is the collector's id. */
unsigned tld_trace_state = UNINITIALISED;

/* Taken before the registry's lock. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static tld_collector *global;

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

static void complain(const char *text)
{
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
    complain(problem->message);
    return TLD_OK;
}

static bool expand(const char *pattern, char path[PATH_MAX])
{
    size_t length = 0;
    for (; *pattern && length + TLD_NUMBER_SIZE < PATH_MAX; pattern++) {
        if (pattern[0] == '%' && pattern[1] == 'p') {
            length = (size_t)(tld_format_number(path + length, (uint64_t)getpid()) - path);
            pattern++;
        } else {
            path[length++] = *pattern;
        }
    }
    path[length] = '\0';
    errno = *pattern ? ENAMETOOLONG : errno;
    return !*pattern;
}

static tld_status start_with(const tld_recorder *recorder, unsigned flags)
{
    global = tld_collector_new(recorder, flags, take_problem, NULL);
    set_state(global ? global->id : OFF);
    return global ? TLD_OK : TLD_E_MEMORY;
}

static tld_status start(const char *pattern, unsigned flags)
{
    static const char json[] = ".json";
    char path[PATH_MAX];
    if (!expand(pattern, path))
        return TLD_E_WRITE;
    const size_t length = strlen(path);
    const bool chrome = length >= strlen(json) && strcmp(path + length - strlen(json), json) == 0;
    tld_recorder recorder;
    TLD_TRY((chrome ? tld_chrome_recorder : tld_capture_recorder)(&recorder, path));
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

static void start_from_environment(void)
{
    const char *pattern = *inherited_pattern ? inherited_pattern : tld_trusted_getenv("TLD_TRACE");
    const bool wanted = pattern && *pattern;
    const tld_status status =
        wanted ? start(pattern, *inherited_pattern ? inherited_flags : flags_from_environment())
               : TLD_OK;
    if (status != TLD_OK) {
        char message[TLD_MESSAGE_SIZE];
        const char *cause = status == TLD_E_WRITE ? strerror(errno) : tld_status_text(status);
        (void)snprintf(message, sizeof message, "cannot trace to %.300s: %s", pattern,
                       status == TLD_E_WRITE && errno == EWOULDBLOCK
                           ? "another process is tracing to it; put %p in the name"
                           : cause);
        complain(message);
    }
    if (!global)
        set_state(OFF);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

/* The child opens its own file only at its first event, since most children just exec. */
static void after_fork_in_child(void)
{
    if (global)
        set_state(*inherited_pattern ? UNINITIALISED : OFF);
    global = NULL;
    pthread_mutex_unlock(&lock);
}

/* Ours are registered last, so that before a fork our lock is taken before the registry's. */
static void watch_forks(void)
{
    tld_collectors_watch_forks();
    (void)pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void lock_and_initialise(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const int error = errno;
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    if (state() == UNINITIALISED)
        start_from_environment();
    errno = error;
}

/* The id of the global collector, or OFF. */
static unsigned global_id(void)
{
    if (state() == UNINITIALISED) {
        lock_and_initialise();
        pthread_mutex_unlock(&lock);
    }
    return state();
}

__attribute__((constructor)) static void start_at_load(void)
{
    (void)global_id();
}

/* A destructor runs after the handlers of atexit(), so their regions are recorded too. */
__attribute__((destructor)) static void stop_at_exit(void)
{
    (void)tld_trace_stop();
}

tld_status tld_trace_start(const char *path, unsigned flags)
{
    lock_and_initialise();
    const tld_status status = global ? TLD_E_INVALID : start(path, flags);
    pthread_mutex_unlock(&lock);
    return status;
}

tld_status tld_trace_start_with(const tld_recorder *recorder, unsigned flags)
{
    lock_and_initialise();
    const bool running = global != NULL;
    if (!running)
        inherited_pattern[0] = '\0';
    const tld_status status = running ? TLD_E_INVALID : start_with(recorder, flags);
    pthread_mutex_unlock(&lock);
    if (running && recorder->close)
        (void)recorder->close(recorder->user);
    return status;
}

tld_status tld_trace_stop(void)
{
    pthread_mutex_lock(&lock);
    tld_collector *collector = global;
    global = NULL;
    set_state(OFF);
    pthread_mutex_unlock(&lock);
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
