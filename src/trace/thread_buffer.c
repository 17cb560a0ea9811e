#include "trace/thread_buffer.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "trace/pages.h"
#include "trace/queue.h"

enum {
    LARGEST_RECORD = sizeof(tld_record) + TLD_MAX_LABEL + 8
};

/* One for each collector that the thread has used, the newest first. */
static TLD_THREAD_LOCAL tld_thread_buffer *buffers;

static pthread_key_t exit_key;
static bool has_exit_key;

/* Queues what the buffer holds, if its collector is still open, and frees it. */
static void release_buffer(tld_thread_buffer *buffer)
{
    if (buffer->collector) {
        if ((*buffer->link = buffer->next))
            buffer->next->link = buffer->link;
        buffer->batch->end = atomic_load_explicit(&buffer->used, memory_order_relaxed);
        buffer->batch->exit_time = tld_now_ns();
        tld_enqueue(buffer->collector, buffer->batch);
    } else {
        tld_free_batch(buffer->batch);
    }
    tld_pages_free(buffer, sizeof *buffer);
}

/* With the lock held, waits until the queue has room, or nothing will make any. */
static void wait_for_room(const tld_thread_buffer *buffer, tld_guard *guard)
{
    if (buffer->collector)
        tld_start_writer(buffer->collector);
    while (buffer->collector && buffer->collector->queued >= TLD_MOST_QUEUED &&
           buffer->collector->writer != TLD_WRITER_ABSENT)
        (void)tld_registry_wait(guard);
}

static void at_thread_exit(void *unused)
{
    (void)unused;
    tld_guard guard;
    tld_registry_lock(&guard);
    while (buffers) {
        tld_thread_buffer *buffer = buffers;
        wait_for_room(buffer, &guard);
        buffers = buffer->next_of_thread;
        release_buffer(buffer);
    }
    tld_registry_unlock(&guard);
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, at_thread_exit) == 0;
}

/* May call malloc(), so it is done without the lock. */
static bool watch_thread_exit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_exit_key);
    return has_exit_key && pthread_setspecific(exit_key, &exit_key) == 0;
}

static tld_thread_buffer *new_buffer(tld_collector *collector)
{
    tld_thread_buffer *buffer = tld_pages_new(sizeof *buffer);
    tld_traced_thread *thread = tld_pages_new(sizeof *thread);
    if (!buffer || !thread || !(buffer->batch = tld_new_batch(thread))) {
        tld_pages_free(buffer, sizeof *buffer);
        tld_pages_free(thread, sizeof *thread);
        return NULL;
    }
    thread->thread_id = (uint64_t)syscall(SYS_gettid);
    buffer->id = collector->id;
    buffer->next_usage = collector->flags & TLD_USAGE_NEVER ? UINT64_MAX : 0;
    buffer->collector = collector;
    buffer->link = &collector->buffers;
    if ((buffer->next = collector->buffers))
        buffer->next->link = &buffer->next;
    collector->buffers = buffer;
    buffer->next_of_thread = buffers;
    buffers = buffer;
    return buffer;
}

static void free_closed_buffers(void)
{
    for (tld_thread_buffer **link = &buffers; *link;) {
        tld_thread_buffer *buffer = *link;
        if (buffer->collector) {
            link = &buffer->next_of_thread;
        } else {
            *link = buffer->next_of_thread;
            release_buffer(buffer);
        }
    }
}

void tld_buffers_disown(void)
{
    buffers = NULL;
}

/* A writer gets none: it would wait for itself once its queue was full. */
TLD_NOINLINE static tld_thread_buffer *add_buffer(unsigned id)
{
    if (tld_writing_for)
        return NULL;
    tld_guard guard;
    tld_guard_enter(&guard);
    const bool is_watched = watch_thread_exit();
    pthread_mutex_lock(&tld_registry.lock);
    free_closed_buffers();
    tld_collector *collector = *tld_registry_find(id);
    const bool is_open = collector && !collector->close_time;
    tld_thread_buffer *buffer = is_open && is_watched ? new_buffer(collector) : NULL;
    if (buffer)
        tld_start_writer(collector);
    else if (is_open)
        collector->dropped++;
    tld_registry_unlock(&guard);
    return buffer;
}

TLD_INLINE tld_thread_buffer *buffer_for(unsigned id)
{
    for (tld_thread_buffer *buffer = buffers; buffer; buffer = buffer->next_of_thread)
        if (buffer->id == id)
            return buffer;
    return add_buffer(id);
}

/* Swaps a full batch for an empty one. */
TLD_NOINLINE static void submit_batch(tld_thread_buffer *buffer)
{
    tld_guard guard;
    tld_registry_lock(&guard);
    wait_for_room(buffer, &guard);
    tld_collector *collector = buffer->collector;
    tld_batch *fresh = collector && collector->queued < TLD_MOST_QUEUED
                           ? tld_new_batch(buffer->batch->thread)
                           : NULL;
    if (fresh) {
        buffer->batch->end = atomic_load_explicit(&buffer->used, memory_order_relaxed);
        tld_enqueue(collector, buffer->batch);
        buffer->batch = fresh;
    } else if (collector) {
        collector->dropped++;
    }
    buffer->batch->from = 0;
    atomic_store_explicit(&buffer->used, 0, memory_order_relaxed);
    tld_registry_unlock(&guard);
}

/* A record counts only once committed, so exit() from a handler can come at any point between. */
TLD_INLINE tld_record *next_record(tld_thread_buffer *buffer)
{
    if (atomic_load_explicit(&buffer->used, memory_order_relaxed) > TLD_BATCH_SIZE - LARGEST_RECORD)
        submit_batch(buffer);
    return (tld_record *)(void *)(buffer->batch->data +
                                  atomic_load_explicit(&buffer->used, memory_order_relaxed));
}

TLD_INLINE void commit(tld_thread_buffer *buffer, const tld_record *record)
{
    const size_t used = atomic_load_explicit(&buffer->used, memory_order_relaxed) + record->size;
    atomic_store_explicit(&buffer->used, used, memory_order_release);
}

/* Under the lock, so that readings are in order and their faults add up. */
static bool read_usage(tld_thread_buffer *buffer, tld_usage *usage)
{
    tld_collector *collector = buffer->collector;
    struct rusage resources;
    usage->timestamp = tld_now_ns();
    const bool due = collector && usage->timestamp >= collector->next_usage &&
                     getrusage(RUSAGE_SELF, &resources) == 0;
    if (due) {
        usage->maxrss = (uint64_t)resources.ru_maxrss;
        usage->minflt = (uint64_t)resources.ru_minflt - collector->faults;
        collector->faults += usage->minflt;
        collector->next_usage =
            collector->flags & TLD_USAGE_ALWAYS ? 0 : usage->timestamp + TLD_MILLISECOND;
    }
    buffer->next_usage = collector ? collector->next_usage : UINT64_MAX;
    return due;
}

TLD_NOINLINE static void record_usage(tld_thread_buffer *buffer)
{
    tld_usage usage;
    tld_guard guard;
    tld_registry_lock(&guard);
    const bool due = read_usage(buffer, &usage);
    tld_registry_unlock(&guard);
    if (!due)
        return;
    tld_record *record = next_record(buffer);
    *record = (tld_record){.size = sizeof *record + sizeof usage, .type = TLD_USAGE_READING};
    memcpy(record + 1, &usage, sizeof usage);
    commit(buffer, record);
}

/* Labels are short, and a loop is then quicker than two calls. Returns the length. */
TLD_INLINE size_t copy_label(char *out, const char *label)
{
    size_t length = 0;
    for (; label[length] && length < TLD_MAX_LABEL; length++)
        out[length] = label[length];
    out[length] = '\0';
    return length;
}

TLD_INLINE void record_edge(tld_thread_buffer *buffer, tld_record_type type, uint32_t depth,
                            const char *label)
{
    tld_record *record = next_record(buffer);
    const size_t length = label ? copy_label((char *)(record + 1), label) : 0;
    const uint64_t now = tld_now_ns();
    *record = (tld_record){now, depth,
                           (uint16_t)(sizeof *record + (label ? (length + 8) & ~(size_t)7 : 0)),
                           (uint8_t)type, label && label[length]};
    commit(buffer, record);
    if (now >= buffer->next_usage)
        record_usage(buffer);
}

static const char *or_empty(const char *label)
{
    return label ? label : "";
}

uint32_t tld_buffer_begin(unsigned id, const char *label)
{
    tld_thread_buffer *buffer = buffer_for(id);
    if (!buffer)
        return 0;
    record_edge(buffer, TLD_NESTED_BEGIN, ++buffer->depth, or_empty(label));
    return buffer->depth;
}

void tld_buffer_end_at(unsigned id, uint32_t depth)
{
    tld_thread_buffer *buffer = buffer_for(id);
    if (!buffer || depth > buffer->depth)
        return;
    buffer->depth = depth - 1;
    record_edge(buffer, TLD_NESTED_END, depth, NULL);
}

void tld_buffer_event(unsigned id, tld_edge edge, const char *label)
{
    tld_thread_buffer *buffer = buffer_for(id);
    if (edge == TLD_BEGIN)
        (void)tld_buffer_begin(id, label);
    else if (buffer && buffer->depth > 0)
        tld_buffer_end_at(id, buffer->depth);
    else if (buffer)
        record_edge(buffer, TLD_NESTED_END, 0, or_empty(label));
}

void tld_buffer_duration(unsigned id, tld_edge edge, const char *label)
{
    tld_thread_buffer *buffer = buffer_for(id);
    if (buffer)
        record_edge(buffer, edge == TLD_BEGIN ? TLD_MANUAL_BEGIN : TLD_MANUAL_END, 0,
                    or_empty(label));
}
