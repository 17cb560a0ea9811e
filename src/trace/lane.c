#include "trace/lane.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/clock.h"
#include "trace/hub.h"

enum {
    LARGEST_RECORD = sizeof(tld_record) + TLD_MAX_LABEL + 8
};

/* The most recently used lane is first. This model makes it one load, even in a shared library. */
static _Thread_local tld_lane *lanes __attribute__((tls_model("initial-exec")));
static _Thread_local bool muted;

static pthread_key_t exit_key;
static bool has_exit_key;

void tld_lane_mute_thread(void)
{
    muted = true;
}

static void retire(tld_lane *lane)
{
    if (lane->collector) {
        if ((*lane->link = lane->next))
            lane->next->link = lane->link;
        lane->batch->end = atomic_load_explicit(&lane->used, memory_order_relaxed);
        lane->batch->exit_time = tld_now_ns();
        tld_enqueue(lane->collector, lane->batch);
    } else {
        free(lane->batch);
    }
    free(lane);
}

/* Returns with the lock held and, if the lane's collector is still open, with room in its queue. */
static void wait_for_room(const tld_lane *lane)
{
    while (lane->collector && lane->collector->queued >= TLD_MOST_QUEUED &&
           tld_start_writer(lane->collector))
        pthread_cond_wait(&tld_hub.progress, &tld_hub.lock);
}

static void retire_thread(void *unused)
{
    (void)unused;
    const tld_held held = tld_hub_lock();
    while (lanes) {
        tld_lane *lane = lanes;
        lanes = lane->next_of_thread;
        wait_for_room(lane);
        retire(lane);
    }
    tld_hub_unlock(held);
}

static tld_lane *new_lane(tld_collector *collector)
{
    has_exit_key = has_exit_key || pthread_key_create(&exit_key, retire_thread) == 0;
    tld_lane *lane = calloc(1, sizeof *lane);
    tld_strand *strand = calloc(1, sizeof *strand);
    if (!lane || !strand || !has_exit_key || pthread_setspecific(exit_key, &exit_key) != 0 ||
        !(lane->batch = tld_new_batch(strand, TLD_BATCH_SIZE))) {
        free(lane);
        free(strand);
        collector->dropped++;
        return NULL;
    }
    strand->thread_id = (uint64_t)syscall(SYS_gettid);
    lane->serial = collector->serial;
    lane->next_usage = collector->flags & TLD_USAGE_NEVER ? UINT64_MAX : 0;
    lane->collector = collector;
    lane->link = &collector->lanes;
    if ((lane->next = collector->lanes))
        lane->next->link = &lane->next;
    collector->lanes = lane;
    (void)tld_start_writer(collector);
    return lane;
}

/* Takes the thread's lane for `serial` off its list. */
static tld_lane *take_lane(unsigned serial)
{
    for (tld_lane **link = &lanes; *link; link = &(*link)->next_of_thread) {
        tld_lane *lane = *link;
        if (lane->serial == serial) {
            *link = lane->next_of_thread;
            return lane;
        }
    }
    return NULL;
}

static void free_closed_lanes(void)
{
    for (tld_lane **link = &lanes; *link;) {
        tld_lane *lane = *link;
        if (lane->collector) {
            link = &lane->next_of_thread;
        } else {
            *link = lane->next_of_thread;
            retire(lane);
        }
    }
}

void tld_lanes_disown(void)
{
    free_closed_lanes();
    lanes = NULL;
}

TLD_NOINLINE static tld_lane *switch_lane(unsigned serial)
{
    tld_lane *lane = take_lane(serial);
    if (!lane && !muted) {
        const tld_held held = tld_hub_lock();
        tld_collector *collector = tld_hub_find(serial);
        free_closed_lanes();
        lane = collector ? new_lane(collector) : NULL;
        tld_hub_unlock(held);
    }
    if (lane) {
        lane->next_of_thread = lanes;
        lanes = lane;
    }
    return lane;
}

TLD_INLINE tld_lane *lane_for(unsigned serial)
{
    return lanes && lanes->serial == serial ? lanes : switch_lane(serial);
}

/* Swaps a full batch for an empty one. */
TLD_NOINLINE static void hand_over(tld_lane *lane)
{
    const tld_held held = tld_hub_lock();
    wait_for_room(lane);
    tld_collector *collector = lane->collector;
    tld_batch *fresh = collector && collector->queued < TLD_MOST_QUEUED
                           ? tld_new_batch(lane->batch->strand, TLD_BATCH_SIZE)
                           : NULL;
    if (fresh) {
        lane->batch->end = atomic_load_explicit(&lane->used, memory_order_relaxed);
        tld_enqueue(collector, lane->batch);
        lane->batch = fresh;
    } else if (collector) {
        collector->dropped++;
    }
    lane->batch->from = 0;
    atomic_store_explicit(&lane->used, 0, memory_order_relaxed);
    tld_hub_unlock(held);
}

/* There is always room for one more record: commit() sees to that. */
TLD_INLINE tld_record *next_record(tld_lane *lane)
{
    return (tld_record *)(void *)(lane->batch->data +
                                  atomic_load_explicit(&lane->used, memory_order_relaxed));
}

TLD_INLINE void commit(tld_lane *lane, const tld_record *record)
{
    const size_t used = atomic_load_explicit(&lane->used, memory_order_relaxed) + record->size;
    atomic_store_explicit(&lane->used, used, memory_order_release);
    if (used > TLD_BATCH_SIZE - LARGEST_RECORD)
        hand_over(lane);
}

/* Under the lock, so that readings are in order and their faults add up. */
static bool read_usage(tld_lane *lane, tld_usage *usage)
{
    tld_collector *collector = lane->collector;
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
    lane->next_usage = collector ? collector->next_usage : UINT64_MAX;
    return due;
}

TLD_NOINLINE static void record_usage(tld_lane *lane)
{
    tld_usage usage;
    const tld_held held = tld_hub_lock();
    const bool due = read_usage(lane, &usage);
    tld_hub_unlock(held);
    if (!due)
        return;
    tld_record *record = next_record(lane);
    *record = (tld_record){.size = sizeof *record + sizeof usage, .type = TLD_USAGE_READING};
    memcpy(record + 1, &usage, sizeof usage);
    commit(lane, record);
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

TLD_INLINE void record_edge(tld_lane *lane, tld_record_type type, uint32_t depth, const char *label)
{
    tld_record *record = next_record(lane);
    const size_t length = label ? copy_label((char *)(record + 1), label) : 0;
    const uint64_t now = tld_now_ns();
    *record = (tld_record){now, depth,
                           (uint16_t)(sizeof *record + (label ? (length + 8) & ~(size_t)7 : 0)),
                           (uint8_t)type, label && label[length]};
    commit(lane, record);
    if (now >= lane->next_usage)
        record_usage(lane);
}

static const char *or_empty(const char *label)
{
    return label ? label : "";
}

uint32_t tld_lane_begin(unsigned serial, const char *label)
{
    tld_lane *lane = lane_for(serial);
    if (!lane)
        return 0;
    record_edge(lane, TLD_NESTED_BEGIN, ++lane->depth, or_empty(label));
    return lane->depth;
}

void tld_lane_end_at(unsigned serial, uint32_t depth)
{
    tld_lane *lane = lane_for(serial);
    if (!lane || depth > lane->depth)
        return;
    lane->depth = depth - 1;
    record_edge(lane, TLD_NESTED_END, depth, NULL);
}

void tld_lane_event(unsigned serial, tld_edge edge, const char *label)
{
    tld_lane *lane = lane_for(serial);
    if (edge == TLD_BEGIN)
        (void)tld_lane_begin(serial, label);
    else if (lane && lane->depth > 0)
        tld_lane_end_at(serial, lane->depth);
    else if (lane)
        record_edge(lane, TLD_NESTED_END, 0, or_empty(label));
}

void tld_lane_duration(unsigned serial, tld_edge edge, const char *label)
{
    tld_lane *lane = lane_for(serial);
    if (lane)
        record_edge(lane, edge == TLD_BEGIN ? TLD_MANUAL_BEGIN : TLD_MANUAL_END, 0,
                    or_empty(label));
}
