/* Records regions as a timeline capture: each is a named entity with a start and an end. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <tldecode/encoder.h>
#include <tldecode/trace.h>
#include <unistd.h>

#include "base/compiler.h"
#include "base/map.h"
#include "common/clock.h"
#include "common/clock_labels.h"
#include "trace/clocks.h"
#include "trace/libc.h"
#include "trace/lineage.h"
#include "trace/trace_file.h"

/* The clocks drift apart at a rate that changes, so they are read again after this long. */
#define READING_INTERVAL TLD_SECOND

/* An event class and the label that names it have the same text, but need GUIDs of their own. */
#define LABEL_SEED 1
#define CLASS_SEED UINT32_MAX

enum {
    KNOWN_LABELS = 4096,
    RECENT_LABELS = 256,
    WRITE_SIZE = 256 << 10,
    EVENT_SIZE = 192, /* at most, with its share of packet headers but not a label's text */
    PROTOCOL_1_0_0 = 1 << 22,
    LARGEST_PACKET = 4096
};

/* The counters' uids. */
enum {
    MAXRSS,
    MINFLT
};

/* A region's GUIDs follow from its number, and lie close together as a reader expects. */
enum part {
    ENTITY,
    NAMING,
    PARENTING,
    START,
    STARTING,
    END,
    ENDING,
    PARTS
};

struct recent_label {
    tld_guid guid; /* 0 while this is unused */
    char text[120];
};

struct recording {
    tld_trace_file file;
    tld_status status;
    tld_encoder *encoder;
    size_t unwritten;      /* bytes, at most */
    uint64_t next_reading; /* when the clocks are due to be read */
    bool is_idle;          /* no region has begun or ended since they were */
    tld_label_text held;   /* the latest reading that is not written, or "" */
    tld_guid name, child, classes[2];
    /* A cache of the labels already declared. A miss only declares one again. */
    tld_guid known_labels[KNOWN_LABELS];
    struct recent_label recent_labels[RECENT_LABELS];
    struct recording *next_spent;
};

static tld_guid guid_of(uint64_t region, enum part part)
{
    return (region - 1) * PARTS + part;
}

/* The top bit keeps these GUIDs clear of the regions'. */
static tld_guid hash_of(const char *text, uint64_t seed)
{
    return tld_name_key(seed, text) | UINT64_C(1) << 63;
}

/* Hashing takes several nanoseconds a character, so the result is kept under a cheaper hash. */
static tld_guid guid_of_label(struct recording *recording, const char *text)
{
    size_t slot = 0;
    size_t length = 0;
    for (; text[length]; length++)
        slot = slot * 33 + (unsigned char)text[length];
    struct recent_label *recent = &recording->recent_labels[slot % RECENT_LABELS];
    if (length >= sizeof recent->text)
        return hash_of(text, LABEL_SEED);
    if (!recent->guid || strcmp(recent->text, text) != 0) {
        recent->guid = hash_of(text, LABEL_SEED);
        memcpy(recent->text, text, length + 1);
    }
    return recent->guid;
}

static tld_status encode_label(struct recording *recording, tld_guid guid, const char *text)
{
    const size_t length = strlen(text);
    recording->unwritten += EVENT_SIZE + length;
    return tld_encode_label(recording->encoder, &(tld_label){guid, text, length});
}

/* A label that nothing refers to comes only once, so it stays out of the cache. */
static tld_status encode_note(struct recording *recording, const char *text)
{
    return encode_label(recording, hash_of(text, LABEL_SEED), text);
}

static tld_status declare_label(struct recording *recording, const char *text, tld_guid *guid)
{
    *guid = guid_of_label(recording, text);
    tld_guid *known = &recording->known_labels[*guid % KNOWN_LABELS];
    if (*known == *guid)
        return TLD_OK;
    *known = *guid;
    return encode_label(recording, *guid, text);
}

static tld_status declare_class(struct recording *recording, const char *name, tld_guid *guid)
{
    tld_event_class event_class = {.guid = *guid = hash_of(name, CLASS_SEED), .has_name = true};
    TLD_TRY(declare_label(recording, name, &event_class.name_guid));
    return tld_encode_event_class(recording->encoder, &event_class);
}

static tld_status encode_origin(struct recording *recording)
{
    tld_label_text label;
    tld_describe_writer(&label);
    TLD_TRY(encode_note(recording, label.text));
    return tld_describe_boot(&label) ? encode_note(recording, label.text) : TLD_OK;
}

/* Of an idle spell only the last reading is written, so that waiting adds nothing to a trace. */
static tld_status encode_clocks(struct recording *recording)
{
    const tld_label_text before = recording->held;
    tld_describe_clocks(&recording->held);
    recording->next_reading = tld_now_ns() + READING_INTERVAL;
    if (recording->is_idle)
        return TLD_OK;
    if (before.text[0])
        TLD_TRY(encode_note(recording, before.text));
    TLD_TRY(encode_note(recording, recording->held.text));
    recording->held.text[0] = '\0';
    recording->is_idle = true;
    return TLD_OK;
}

static tld_status encode_head(struct recording *recording)
{
    static const tld_counter counters[] = {
        {MAXRSS, MAXRSS, .counter_class = TLD_COUNTER_ABSOLUTE, .multiplier = 1, "maxrss",
         "The peak resident set size", "KiB"},
        {MINFLT, MINFLT, .counter_class = TLD_COUNTER_DELTA, .multiplier = 1, "minflt",
         "Minor page faults", "faults"},
    };
    static const tld_category category = {"getrusage", counters, TLD_COUNT(counters)};
    const tld_metadata metadata = {PROTOCOL_1_0_0,
                                   LARGEST_PACKET,
                                   (uint32_t)getpid(),
                                   .info = "libtldecode-trace",
                                   .software = TLD_TRACER_SOFTWARE PACKAGE_VERSION,
                                   .process = tld_program_name()};
    TLD_TRY(tld_encode_metadata(recording->encoder, &metadata));
    TLD_TRY(tld_encode_counter_directory(
        recording->encoder,
        &(tld_counter_directory){.categories = &category, .category_count = 1}));
    TLD_TRY(tld_encode_directory(recording->encoder, tld_standard_directory()));
    TLD_TRY(encode_origin(recording));
    TLD_TRY(encode_clocks(recording));
    TLD_TRY(declare_label(recording, "name", &recording->name));
    TLD_TRY(declare_label(recording, "child", &recording->child));
    TLD_TRY(declare_class(recording, "start_of_life", &recording->classes[TLD_BEGIN]));
    return declare_class(recording, "end_of_life", &recording->classes[TLD_END]);
}

static tld_status relate(const struct recording *recording, uint32_t type, tld_guid guid,
                         tld_guid head, tld_guid tail, tld_guid attribute)
{
    return tld_encode_relationship(recording->encoder,
                                   &(tld_relationship){type, guid, head, tail, attribute, true});
}

static tld_status encode_entity(struct recording *recording, const tld_trace_event *event)
{
    const tld_guid entity = guid_of(event->region, ENTITY);
    tld_guid label;
    TLD_TRY(declare_label(recording, event->label, &label));
    TLD_TRY(tld_encode_entity(recording->encoder, &(tld_entity){entity}));
    TLD_TRY(relate(recording, TLD_RELATIONSHIP_LABEL, guid_of(event->region, NAMING), entity, label,
                   recording->name));
    if (!event->parent)
        return TLD_OK;
    return relate(recording, TLD_RELATIONSHIP_RETENTION, guid_of(event->region, PARENTING),
                  guid_of(event->parent, ENTITY), entity, recording->child);
}

static tld_status flush(void *user)
{
    struct recording *recording = user;
    if (recording->status == TLD_OK && tld_now_ns() >= recording->next_reading)
        recording->status = encode_clocks(recording);
    size_t size;
    const uint8_t *bytes = tld_encoder_take(recording->encoder, &size);
    recording->unwritten = 0;
    if (recording->status == TLD_OK)
        recording->status = tld_write_trace_file(&recording->file, bytes, size);
    return recording->status;
}

static tld_status flush_if_due(struct recording *recording)
{
    recording->unwritten += EVENT_SIZE;
    return recording->unwritten < WRITE_SIZE ? TLD_OK : flush(recording);
}

static tld_status record_event(void *user, const tld_trace_event *event)
{
    struct recording *recording = user;
    const bool begins = event->edge == TLD_BEGIN;
    const tld_guid moment = guid_of(event->region, begins ? START : END);
    recording->is_idle = false;
    if (begins)
        TLD_TRY(encode_entity(recording, event));
    TLD_TRY(tld_encode_event(recording->encoder,
                             &(tld_event){event->timestamp, event->thread_id, moment}));
    TLD_TRY(relate(recording, TLD_RELATIONSHIP_EXECUTION,
                   guid_of(event->region, begins ? STARTING : ENDING),
                   guid_of(event->region, ENTITY), moment, recording->classes[event->edge]));
    return flush_if_due(recording);
}

static tld_status record_usage(void *user, const tld_usage *usage)
{
    struct recording *recording = user;
    const tld_counter_value values[] = {{MAXRSS, (uint32_t)TLD_MIN(usage->maxrss, UINT32_MAX)},
                                        {MINFLT, (uint32_t)TLD_MIN(usage->minflt, UINT32_MAX)}};
    TLD_TRY(tld_encode_sample(recording->encoder, &(tld_sample){TLD_PACKET_SAMPLE, usage->timestamp,
                                                                0, values, TLD_COUNT(values)}));
    return flush_if_due(recording);
}

/* Closing must not call free() (pages.h), so these wait until the next recorder is made. */
static _Atomic(struct recording *) spent;

static void free_later(struct recording *recording)
{
    recording->next_spent = spent;
    while (!atomic_compare_exchange_weak(&spent, &recording->next_spent, recording))
        continue;
}

static void free_spent(void)
{
    for (struct recording *each = atomic_exchange(&spent, NULL), *next; each; each = next) {
        next = each->next_spent;
        tld_encoder_free(each->encoder);
        free(each);
    }
}

static tld_status encode_end(struct recording *recording)
{
    recording->is_idle = false;
    TLD_TRY(encode_clocks(recording));
    return encode_note(recording, TLD_END_LABEL);
}

static tld_status close_recording(void *user)
{
    struct recording *recording = user;
    if (recording->status == TLD_OK)
        recording->status = encode_end(recording);
    const tld_status status = tld_close_trace_file(&recording->file, flush(recording));
    free_later(recording);
    return status;
}

/* Grows the encoder's buffer now to all that it will hold, so that the writer needs no malloc(). */
static tld_status reserve_buffer(tld_encoder *encoder)
{
    static char filler[WRITE_SIZE + LARGEST_PACKET];
    size_t size;
    TLD_TRY(tld_encode_packet(encoder, 0, filler, sizeof filler));
    (void)tld_encoder_take(encoder, &size);
    return TLD_OK;
}

/* The head is written at once, since the program may exec before the first flush. */
static tld_status open_recording(struct recording *recording, const char *path)
{
    recording->encoder = tld_encoder_new(0);
    TLD_TRY(recording->encoder ? reserve_buffer(recording->encoder) : TLD_E_MEMORY);
    TLD_TRY(encode_head(recording));
    TLD_TRY(tld_open_trace_file(&recording->file, path));
    const tld_status status = flush(recording);
    return status == TLD_OK ? TLD_OK : tld_close_trace_file(&recording->file, status);
}

static tld_status create(tld_recorder *recorder, const char *path)
{
    free_spent();
    struct recording *recording = calloc(1, sizeof *recording);
    if (!recording)
        return TLD_E_MEMORY;
    const tld_status status = open_recording(recording, path);
    if (status == TLD_OK)
        *recorder = (tld_recorder){record_event, record_usage, flush, close_recording, recording};
    else
        free_later(recording);
    return status;
}

tld_status tld_capture_recorder(tld_recorder *recorder, const char *path)
{
    return tld_create_guarded(create, recorder, path);
}
