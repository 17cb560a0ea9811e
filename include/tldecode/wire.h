/*
 * What travels in a stream, as the parser hands it over and the encoder takes it; tldecode(5)
 * describes the bytes. Text is NUL-terminated and never NULL unless a field says so.
 */
#ifndef TLDECODE_WIRE_H
#define TLDECODE_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* 0 is a real GUID, except as a relationship's attribute, where it means none. */
typedef uint64_t tld_guid;

typedef enum tld_packet_kind {
    TLD_PACKET_UNKNOWN,
    TLD_PACKET_METADATA,
    TLD_PACKET_ACKNOWLEDGE,
    TLD_PACKET_COUNTER_DIRECTORY,
    TLD_PACKET_REQUEST_DIRECTORIES,
    TLD_PACKET_SELECTION,
    TLD_PACKET_JOB_SELECTION,
    TLD_PACKET_ACTIVATE,
    TLD_PACKET_DEACTIVATE,
    TLD_PACKET_DIRECTORY,
    TLD_PACKET_MESSAGES,
    TLD_PACKET_SAMPLE,
    TLD_PACKET_SAMPLE_BEFORE_JOB,
    TLD_PACKET_SAMPLE_AFTER_JOB,
    TLD_PACKET_END /* the all-zero header that can close a file of the recorder's packets */
} tld_packet_kind;

typedef struct tld_packet {
    tld_packet_kind kind;
    uint64_t offset;        /* of its header, from the start of the stream */
    uint32_t word;          /* the header's first word */
    uint32_t length;        /* of the payload, any sequence number included */
    const uint8_t *payload; /* `length` bytes */
    bool has_sequence;
    uint32_t sequence;
} tld_packet;

/* Versions hold the major number in bits 22-31, the minor in 12-21 and the patch in 0-11. */
typedef struct tld_packet_version {
    uint32_t word;
    uint32_t version;
} tld_packet_version;

typedef struct tld_metadata {
    uint32_t version;
    uint32_t max_packet;
    uint32_t pid;
    const char *info; /* this and the next three are NULL when absent */
    const char *hardware;
    const char *software;
    const char *process;
    const tld_packet_version *versions;
    size_t version_count;
} tld_metadata;

/* The layout of one kind of message. */
typedef struct tld_declaration {
    uint32_t id;
    const char *name;
    const char *ui_name;
    const char *arg_types; /* a letter each */
    const char *arg_names; /* separated by commas */
} tld_declaration;

typedef struct tld_directory {
    uint8_t stream_version;
    uint8_t pointer_bytes; /* this and the next are 1, 2, 4 or 8 */
    uint8_t thread_id_bytes;
    const tld_declaration *declarations;
    size_t declaration_count;
} tld_directory;

typedef struct tld_label {
    tld_guid guid;
    const char *value;
    size_t length; /* of the value, without its NUL */
} tld_label;

typedef struct tld_entity {
    tld_guid guid;
} tld_entity;

typedef struct tld_event_class {
    tld_guid guid;
    tld_guid name_guid;
    bool has_name; /* false up to Arm NN 20.05 */
} tld_event_class;

typedef struct tld_event {
    uint64_t timestamp; /* nanoseconds on the application's monotonic clock */
    uint64_t thread_id;
    tld_guid guid;
} tld_event;

enum tld_relationship_type {
    TLD_RELATIONSHIP_RETENTION,
    TLD_RELATIONSHIP_EXECUTION,
    TLD_RELATIONSHIP_DATA,
    TLD_RELATIONSHIP_LABEL
};

typedef struct tld_relationship {
    uint32_t type; /* an enum tld_relationship_type, or a number that no release has used */
    tld_guid guid;
    tld_guid head;
    tld_guid tail;
    tld_guid attribute;
    bool has_attribute; /* false up to Arm NN 20.05 */
} tld_relationship;

/* One argument of a message. Its type letter says which field holds the value. */
typedef struct tld_argument {
    const char *name;
    uint64_t number;  /* '@', 't', 'p', 'I' and 'L' */
    int64_t integer;  /* 'i' and 'l' */
    const char *text; /* 's' */
    size_t length;    /* of the text, without its NUL */
    float real;       /* 'F' */
    char type;
} tld_argument;

/* Any message, known or not, as its declaration lays it out. */
typedef struct tld_message {
    const tld_declaration *declaration;
    const tld_argument *arguments;
    size_t argument_count;
} tld_message;

typedef struct tld_device {
    uint16_t uid;
    uint16_t cores;
    const char *name;
} tld_device;

typedef struct tld_counter_set {
    uint16_t uid;
    uint16_t count;
    const char *name;
} tld_counter_set;

enum tld_counter_class {
    TLD_COUNTER_DELTA,
    TLD_COUNTER_ABSOLUTE
};

typedef struct tld_counter {
    uint16_t uid;
    uint16_t max_uid;       /* the counter owns uid to max_uid, one for each core */
    uint16_t device;        /* a uid, or 0 for none */
    uint16_t counter_set;   /* a uid, or 0 for none */
    uint16_t counter_class; /* an enum tld_counter_class */
    uint16_t interpolation; /* 0 linear, 1 step */
    double multiplier;
    const char *name;
    const char *description;
    const char *units; /* NULL for none */
} tld_counter;

typedef struct tld_category {
    const char *name;
    const tld_counter *counters;
    size_t counter_count;
} tld_category;

typedef struct tld_counter_directory {
    bool old_layout; /* as up to Arm NN 20.02 */
    const tld_device *devices;
    size_t device_count;
    const tld_counter_set *sets;
    size_t set_count;
    const tld_category *categories;
    size_t category_count;
} tld_counter_directory;

/* Which counters to sample. With no uids, sampling is off. */
typedef struct tld_selection {
    tld_packet_kind kind; /* TLD_PACKET_SELECTION or TLD_PACKET_JOB_SELECTION */
    uint32_t period_us;   /* of a periodic selection */
    uint64_t object;      /* of a job's selection */
    const uint16_t *uids;
    size_t uid_count;
} tld_selection;

typedef struct tld_counter_value {
    uint16_t uid;
    uint32_t value;
} tld_counter_value;

typedef struct tld_sample {
    tld_packet_kind kind; /* TLD_PACKET_SAMPLE, or one of the two around a job */
    uint64_t timestamp;
    uint64_t object; /* of a sample around a job */
    const tld_counter_value *values;
    size_t value_count;
} tld_sample;

/* Static text such as "metadata" or "counter-directory". */
const char *tld_packet_kind_name(tld_packet_kind kind);

/* "retention", "execution", "data" or "label"; NULL for any other type. */
const char *tld_relationship_type_name(uint32_t type);

/*
 * The timeline directories that Arm NN sends on 64-bit Linux, in static storage: from release
 * 20.08, and up to 20.05.
 */
const tld_directory *tld_standard_directory(void);
const tld_directory *tld_old_directory(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
