#include "check/audit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "check/guid_gaps.h"
#include "graph/symbols.h"
#include "wire/layout.h"

/* A GUID that was used before it was declared. */
struct reference {
    tld_guid guid;
    uint64_t offset;
    bool of_workload; /* it is what an execution is of */
    bool in_old_graph;
};

/*
 * In the guids, the mark on an undeclared GUID means that it is among the references, and on an
 * entity that it has been given the type of a layer or a network.
 */
struct audit {
    tld_problem_sink sink;
    const tld_parser *parser;
    tld_symbols symbols;
    struct guid_table guids;
    struct guid_gaps gaps;
    TLD_ARRAY(struct reference) references;
    tld_guid at_directory; /* `gaps.next` at the latest timeline directory */
    /* Most references are to these, which need no second look: the latest of two kinds, and hashes
     * that are declared and mean nothing special. */
    tld_guid last_entity, last_event;
    tld_guid plain[UINT8_MAX + 1];
    tld_guid last_held; /* the tail of the latest retention */
};

struct audit *audit_new(tld_problem_sink sink)
{
    struct audit *audit = calloc(1, sizeof *audit);
    if (!audit || tld_symbols_init(&audit->symbols) != TLD_OK) {
        audit_free(audit);
        return NULL;
    }
    audit->sink = sink;
    audit->last_entity = audit->last_event = UINT64_MAX;

    return audit;
}

void audit_free(struct audit *audit)
{
    if (!audit)
        return;
    tld_symbols_free(&audit->symbols);
    tld_guid_map_free(&audit->guids.words);
    guid_gaps_free(&audit->gaps);
    free(audit->references.at);
    free(audit);
}

TLD_COLD static tld_status report_twice(const struct audit *audit, tld_guid guid, unsigned earlier,
                                        tld_message_kind kind)
{
    static const char *const nouns[] = {"label", "entity", "event class", "relationship", "event"};
    return tld_report(&audit->sink, TLD_RULE_DUPLICATE_GUID, tld_parser_offset(audit->parser),
                      "GUID %" PRIu64 " is declared as two different things (%s, then %s%s); "
                      "the capture is corrupt or mixes two runs, so record it again",
                      guid, nouns[earlier], earlier == kind ? "another " : "", nouns[kind]);
}

/* Labels, classes and entities are declared again and again; events and relationships never are. */
TLD_NOINLINE static tld_status declare_slowly(struct audit *audit, tld_guid guid,
                                              tld_message_kind kind)
{
    const unsigned earlier = guid_table_get(&audit->guids, guid) & GUID_KIND;
    if (!earlier)
        return guid_table_set(&audit->guids, guid, kind + 1) &&
                       guid_gaps_see(&audit->gaps, guid, audit->parser)
                   ? TLD_OK
                   : TLD_E_MEMORY;
    const bool may_repeat = kind != TLD_MESSAGE_EVENT && kind != TLD_MESSAGE_RELATIONSHIP;
    return may_repeat && earlier == kind + 1 ? TLD_OK
                                             : report_twice(audit, guid, earlier - 1, kind);
}

/* Most often a GUID is simply the next, in the word that is open, and so cannot have come before.
 */
TLD_INLINE bool declare_quickly(struct audit *audit, tld_guid guid, tld_message_kind kind)
{
    if (guid != audit->gaps.next || !guid_table_is_open(&audit->guids, guid) ||
        audit->gaps.resuming)
        return false;
    audit->gaps.next++;
    return guid_table_set(&audit->guids, guid, kind + 1);
}

TLD_INLINE tld_status declare(struct audit *audit, tld_guid guid, tld_message_kind kind)
{
    return declare_quickly(audit, guid, kind) ? TLD_OK : declare_slowly(audit, guid, kind);
}

TLD_INLINE tld_guid *plain_slot(struct audit *audit, tld_guid guid)
{
    return &audit->plain[(uint8_t)(guid >> 8)];
}

/* Also says which word the GUID is, if it is a hash. */
static tld_status refer(struct audit *audit, struct reference reference, tld_word *word)
{
    const tld_guid guid = reference.guid;
    const tld_symbol symbol = guid >> 63 ? tld_symbols_mention(&audit->symbols, guid) : 0;
    if (guid >> 63 && !symbol)
        return TLD_E_MEMORY;
    *word = audit->symbols.entries.at[symbol].word;
    const unsigned bits = guid_table_get(&audit->guids, guid);
    if (symbol && bits & GUID_KIND && *word != TLD_WORD_LAYER && *word != TLD_WORD_NETWORK)
        *plain_slot(audit, guid) = guid;
    if (bits != 0)
        return TLD_OK;
    reference.offset = tld_parser_offset(audit->parser);
    return TLD_APPEND(audit->references, reference) &&
                   guid_table_set(&audit->guids, guid, GUID_MARK)
               ? TLD_OK
               : TLD_E_MEMORY;
}

static tld_status take_label(void *user, const tld_label *label)
{
    struct audit *audit = user;
    const tld_symbol_entry *earlier =
        &audit->symbols.entries.at[tld_symbols_find(&audit->symbols, label->guid)];
    const bool is_label =
        (guid_table_get(&audit->guids, label->guid) & GUID_KIND) == TLD_MESSAGE_LABEL + 1;
    if (is_label && earlier->text && strcmp(earlier->text, label->value) != 0)
        return report_twice(audit, label->guid, TLD_MESSAGE_LABEL, TLD_MESSAGE_LABEL);
    TLD_TRY(tld_symbols_add_label(&audit->symbols, label));
    return declare(audit, label->guid, TLD_MESSAGE_LABEL);
}

static tld_status take_entity(void *user, const tld_entity *entity)
{
    struct audit *audit = user;
    audit->last_entity = entity->guid;
    return declare(audit, entity->guid, TLD_MESSAGE_ENTITY);
}

static tld_status take_event_class(void *user, const tld_event_class *event_class)
{
    struct audit *audit = user;
    tld_word word;
    TLD_TRY(tld_symbols_add_class(&audit->symbols, event_class));
    TLD_TRY(declare(audit, event_class->guid, TLD_MESSAGE_EVENT_CLASS));
    return event_class->has_name ? refer(audit, (struct reference){event_class->name_guid}, &word)
                                 : TLD_OK;
}

static tld_status take_event(void *user, const tld_event *event)
{
    struct audit *audit = user;
    audit->last_event = event->guid;
    return declare(audit, event->guid, TLD_MESSAGE_EVENT);
}

/*
 * A layer or network has its GUID from when it is built, and is first reported when it is loaded.
 * A later report is an activation's, which follows a directory and a time with the timeline off.
 */
TLD_NOINLINE static tld_status excuse_structure(struct audit *audit, const tld_relationship *typing)
{
    const unsigned bits = guid_table_get(&audit->guids, typing->head);
    const bool again = bits > GUID_MARK;
    const bool noted =
        guid_gaps_excuse(&audit->gaps, again ? audit->at_directory : typing->head, typing->guid) &&
        guid_table_set(&audit->guids, typing->head, bits | GUID_MARK);
    return noted ? TLD_OK : TLD_E_MEMORY;
}

/* An execution is held twice in a row: by its inference, and then by its workload. */
TLD_INLINE bool note_holding(struct audit *audit, const tld_relationship *relationship)
{
    if (relationship->type != TLD_RELATIONSHIP_RETENTION)
        return false;
    const bool twice = audit->last_held == relationship->tail;
    audit->last_held = relationship->tail;
    return twice;
}

TLD_NOINLINE static tld_status check_relationship(struct audit *audit,
                                                  const tld_relationship *relationship)
{
    const bool old = !relationship->has_attribute;
    tld_word role = TLD_WORD_UNKNOWN;
    tld_word head;
    tld_word tail;
    TLD_TRY(declare(audit, relationship->guid, TLD_MESSAGE_RELATIONSHIP));
    if (relationship->attribute != 0)
        TLD_TRY(
            refer(audit, (struct reference){relationship->attribute, .in_old_graph = old}, &role));
    const bool of_workload =
        note_holding(audit, relationship) && (old || role == TLD_WORD_EXECUTION_OF);
    TLD_TRY(refer(audit, (struct reference){relationship->head, .of_workload = of_workload, old},
                  &head));
    TLD_TRY(refer(audit, (struct reference){relationship->tail, .in_old_graph = old}, &tail));
    return tail == TLD_WORD_LAYER || tail == TLD_WORD_NETWORK
               ? excuse_structure(audit, relationship)
               : TLD_OK;
}

/* A glance that may miss a sound GUID, but never passes another. */
TLD_INLINE bool is_sound(struct audit *audit, tld_guid guid)
{
    if (guid >> 63)
        return *plain_slot(audit, guid) == guid;
    if (guid == audit->last_entity || guid == audit->last_event)
        return true;
    return guid_table_glance(&audit->guids, guid);
}

static tld_status take_relationship(void *user, const tld_relationship *relationship)
{
    struct audit *audit = user;
    if ((relationship->attribute != 0 && !is_sound(audit, relationship->attribute)) ||
        !is_sound(audit, relationship->head) || !is_sound(audit, relationship->tail))
        return check_relationship(audit, relationship);
    (void)note_holding(audit, relationship);
    return declare(audit, relationship->guid, TLD_MESSAGE_RELATIONSHIP);
}

static tld_status take_directory(void *user, const tld_directory *directory)
{
    struct audit *audit = user;
    (void)directory;
    audit->at_directory = audit->gaps.next;
    audit->gaps.resuming = true;
    return TLD_OK;
}

static tld_status report_reference(const struct audit *audit, const struct reference *reference)
{
    if (guid_table_get(&audit->guids, reference->guid) & GUID_KIND)
        return TLD_OK;
    /* Arm NN 20.02 never declares its own labels and classes. */
    const tld_symbol symbol = tld_symbols_find(&audit->symbols, reference->guid);
    if (reference->in_old_graph && audit->symbols.entries.at[symbol].word != TLD_WORD_UNKNOWN)
        return TLD_OK;
    if (reference->of_workload)
        return tld_report(
            &audit->sink, TLD_RULE_UNDECLARED_WORKLOAD, reference->offset,
            "workload %" PRIu64
            " runs but is never declared, as with an exported output; its time is unattributed",
            reference->guid);
    return tld_report(&audit->sink, TLD_RULE_DANGLING_REFERENCE, reference->offset,
                      "a reference to GUID %" PRIu64
                      ", which is never declared; the capture probably began late or lost packets, "
                      "so record it again",
                      reference->guid);
}

static tld_status take_end(void *user, const tld_stream_info *stream)
{
    struct audit *audit = user;
    (void)stream;
    for (size_t i = 0; i < audit->references.count; i++)
        TLD_TRY(report_reference(audit, &audit->references.at[i]));
    return guid_gaps_report(&audit->gaps, &audit->guids, &audit->sink);
}

tld_status audit_attach(struct audit *audit, tld_parser *parser)
{
    audit->parser = parser;
    TLD_TRY(tld_parser_on_label(parser, take_label, audit));
    TLD_TRY(tld_parser_on_entity(parser, take_entity, audit));
    TLD_TRY(tld_parser_on_event_class(parser, take_event_class, audit));
    TLD_TRY(tld_parser_on_event(parser, take_event, audit));
    TLD_TRY(tld_parser_on_relationship(parser, take_relationship, audit));
    TLD_TRY(tld_parser_on_directory(parser, take_directory, audit));
    return tld_parser_on_end(parser, take_end, audit);
}
