#include "trace/thread_buffer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/clock.h"
#include "trace/queue.h"

enum {
    LARGEST_RECORD = sizeof(tld_record) + TLD_MAX_LABEL + 8
};

/* Most recently used first. */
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
        free(buffer->batch);
    }
    free(buffer);
}

/* With the lock held, waits until the queue has room or the collector has closed. */
static void wait_for_room(const tld_thread_buffer *buffer)
{
    while (buffer->collector && buffer->collector->queued >= TLD_MOST_QUEUED &&
           tld_start_writer(buffer->collector))
        pthread_cond_wait(&tld_registry.progress, &tld_registry.lock);
}

static void at_thread_exit(void *unused)
{
    (void)unused;
    const tld_lock_state saved = tld_registry_lock();
    while (buffers) {
        tld_thread_buffer *buffer = buffers;
        buffers = buffer->next_of_thread;
        wait_for_room(buffer);
        release_buffer(buffer);
    }
    tld_registry_unlock(saved);
}

static tld_thread_buffer *new_buffer(tld_collector *collector)
{
    has_exit_key = has_exit_key || pthread_key_create(&exit_key, at_thread_exit) == 0;
    tld_thread_buffer *buffer = calloc(1, sizeof *buffer);
    tld_thread *thread = calloc(1, sizeof *thread);
    if (!buffer || !thread || !has_exit_key || pthread_setspecific(exit_key, &exit_key) != 0 ||
        !(buffer->batch = tld_new_batch(thread, TLD_BATCH_SIZE))) {
        free(buffer);
        free(thread);
        collector->dropped++;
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
    (void)tld_start_writer(collector);
    return buffer;
}

/* Takes the thread's buffer for `id` off its list. */
static tld_thread_buffer *take_buffer(unsigned id)
{
    for (tld_thread_buffer **link = &buffers; *link; link = &(*link)->next_of_thread) {
        tld_thread_buffer *buffer = *link;
        if (buffer->id == id) {
            *link = buffer->next_of_thread;
            return buffer;
        }
    }
    return NULL;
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
    free_closed_buffers();
    buffers = NULL;
}

TLD_NOINLINE static tld_thread_buffer *switch_buffer(unsigned id)
{
    tld_thread_buffer *buffer = take_buffer(id);
    if (!buffer && !tld_is_writer) {
        const tld_lock_state saved = tld_registry_lock();
        tld_collector *collector = *tld_registry_find(id);
        free_closed_buffers();
        buffer = collector ? new_buffer(collector) : NULL;
        tld_registry_unlock(saved);
    }
    if (buffer) {
        buffer->next_of_thread = buffers;
        buffers = buffer;
    }
    return buffer;
}

TLD_INLINE tld_thread_buffer *buffer_for(unsigned id)
{
    return buffers && buffers->id == id ? buffers : switch_buffer(id);
}

/* Swaps a full batch for an empty one. */
TLD_NOINLINE static void submit_batch(tld_thread_buffer *buffer)
{
    const tld_lock_state saved = tld_registry_lock();
    wait_for_room(buffer);
    tld_collector *collector = buffer->collector;
    tld_batch *fresh = collector && collector->queued < TLD_MOST_QUEUED
                           ? tld_new_batch(buffer->batch->thread, TLD_BATCH_SIZE)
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
    tld_registry_unlock(saved);
}

/* commit() always leaves room for one more record. */
TLD_INLINE tld_record *next_record(tld_thread_buffer *buffer)
{
    return (tld_record *)(void *)(buffer->batch->data +
                                  atomic_load_explicit(&buffer->used, memory_order_relaxed));
}

TLD_INLINE void commit(tld_thread_buffer *buffer, const tld_record *record)
{
    const size_t used = atomic_load_explicit(&buffer->used, memory_order_relaxed) + record->size;
    atomic_store_explicit(&buffer->used, used, memory_order_release);
    if (used > TLD_BATCH_SIZE - LARGEST_RECORD)
        submit_batch(buffer);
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
    const tld_lock_state saved = tld_registry_lock();
    const bool due = read_usage(buffer, &usage);
    tld_registry_unlock(saved);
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
