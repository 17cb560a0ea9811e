/* The model: callbacks that store a stream's records in the order they came, repeats included. */
#ifndef TLDECODE_MODEL_H
#define TLDECODE_MODEL_H

#include <tldecode/parser.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The kinds of record, as bits so that they can be combined. */
enum tld_record_kind {
    TLD_RECORD_DECLARATION = 1 << 0, /* a repeated declaration is stored once */
    TLD_RECORD_LABEL = 1 << 1,
    TLD_RECORD_ENTITY = 1 << 2,
    TLD_RECORD_EVENT_CLASS = 1 << 3,
    TLD_RECORD_EVENT = 1 << 4,
    TLD_RECORD_RELATIONSHIP = 1 << 5,
    TLD_RECORD_PACKET = 1 << 6,
    TLD_RECORD_COUNTER = 1 << 7, /* one for each uid, as first declared */
    TLD_RECORD_SAMPLE = 1 << 8,  /* one for each value */
    /* The directory and the five messages. */
    TLD_RECORD_TIMELINE = (1 << 6) - 1,
    TLD_RECORD_ALL = (1 << 9) - 1
};

typedef struct tld_packet_record {
    uint64_t offset;
    uint32_t length;
    tld_packet_kind kind;
} tld_packet_record;

typedef struct tld_counter_record {
    uint16_t uid;
    const char *category;
    tld_counter counter;
} tld_counter_record;

typedef struct tld_sample_record {
    uint64_t timestamp;
    uint32_t value;
    uint16_t uid;
} tld_sample_record;

typedef struct tld_model tld_model;

/* Returns NULL without memory. */
tld_model *tld_model_new(void);
void tld_model_free(tld_model *model);

/*
 * Registers the callbacks that store `kinds`, a set of enum tld_record_kind. The model must last
 * as long as the parser is fed; when it cannot grow, the parse ends with TLD_E_MEMORY.
 * Error: TLD_E_LIMIT if the parser has no room for a callback.
 */
tld_status tld_model_attach(tld_model *model, tld_parser *parser, unsigned kinds);

/* `kind` is a single kind, not a set. */
size_t tld_model_count(const tld_model *model, enum tld_record_kind kind);

/*
 * The record at `index`, counted from 0; past the count, one that is all zero. Its text belongs to
 * the model and lasts until the model is freed.
 */
tld_declaration tld_model_declaration(const tld_model *model, size_t index);
tld_label tld_model_label(const tld_model *model, size_t index);
tld_entity tld_model_entity(const tld_model *model, size_t index);
tld_event_class tld_model_event_class(const tld_model *model, size_t index);
tld_event tld_model_event(const tld_model *model, size_t index);
tld_relationship tld_model_relationship(const tld_model *model, size_t index);
tld_packet_record tld_model_packet(const tld_model *model, size_t index);
tld_counter_record tld_model_counter(const tld_model *model, size_t index);
tld_sample_record tld_model_sample(const tld_model *model, size_t index);

/* The counter that owns `uid`, or NULL. The pointer lasts until the parser is next fed. */
const tld_counter_record *tld_model_find_counter(const tld_model *model, uint16_t uid);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
