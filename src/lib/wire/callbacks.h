/* The lists of callbacks that a parser keeps, one list for each kind of record. */
#ifndef TLD_WIRE_CALLBACKS_H
#define TLD_WIRE_CALLBACKS_H

#include <tldecode/parser.h>

#include "base/compiler.h"
#include "wire/hooks.h"

/* Each row is the name in tld_parser_on_NAME(), the callback's type and its record's type. */
#define TLD_CALLBACK_KINDS(X)                                                                      \
    X(label, tld_label_fn, tld_label)                                                              \
    X(entity, tld_entity_fn, tld_entity)                                                           \
    X(event_class, tld_event_class_fn, tld_event_class)                                            \
    X(event, tld_event_fn, tld_event)                                                              \
    X(relationship, tld_relationship_fn, tld_relationship)                                         \
    X(message, tld_message_fn, tld_message)                                                        \
    X(packet, tld_packet_fn, tld_packet)                                                           \
    X(metadata, tld_metadata_fn, tld_metadata)                                                     \
    X(directory, tld_directory_fn, tld_directory)                                                  \
    X(counter_directory, tld_counter_directory_fn, tld_counter_directory)                          \
    X(selection, tld_selection_fn, tld_selection)                                                  \
    X(sample, tld_sample_fn, tld_sample)                                                           \
    X(problem, tld_problem_fn, tld_problem)                                                        \
    X(bytes, tld_bytes_fn, tld_chunk)                                                              \
    X(skipped, tld_skipped_fn, tld_skipped)                                                        \
    X(end_resolve, tld_stream_fn, tld_stream_info)                                                 \
    X(end_profile, tld_stream_fn, tld_stream_info)                                                 \
    X(end_audit, tld_stream_fn, tld_stream_info)                                                   \
    X(end, tld_stream_fn, tld_stream_info)                                                         \
    X(next_stream, tld_stream_fn, tld_stream_info)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and member names */
typedef struct tld_callbacks {
#define X(name, function, record)                                                                  \
    struct {                                                                                       \
        size_t count;                                                                              \
        struct {                                                                                   \
            function *fn;                                                                          \
            void *user;                                                                            \
        } at[TLD_MAX_CALLBACKS];                                                                   \
    } name;
    TLD_CALLBACK_KINDS(X)
#undef X
} tld_callbacks;

/* tld_emit_NAME() calls one list in order, until a callback objects. */
#define X(name, function, record)                                                                  \
    TLD_INLINE tld_status tld_emit_##name(const tld_callbacks *callbacks, const record *value)     \
    {                                                                                              \
        for (size_t i = 0; i < callbacks->name.count; i++)                                         \
            TLD_TRY(callbacks->name.at[i].fn(callbacks->name.at[i].user, value));                  \
        return TLD_OK;                                                                             \
    }
TLD_CALLBACK_KINDS(X)
#undef X
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
