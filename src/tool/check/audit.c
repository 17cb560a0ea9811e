#include "check/audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "check/guid_gaps.h"
#include "common/clock_labels.h"
#include "graph/symbols.h"
#include "profile/store.h"
#include "wire/hooks.h"
#include "wire/layout.h"

/*
 * An audit in bounded memory remembers this many GUIDs for each entity of an instalment: usually
 * those of 130 MB of stream. A packet that a thread holds back for longer passes for lost.
 */
#define HORIZON UINT64_C(512)

/* A GUID that was used before it was declared. */
struct reference {
    tld_guid guid;
    uint64_t offset;
    bool of_workload; /* it is the workload that an execution refers to */
    bool in_old_graph;
};

/* A GUID that was declared as two things. */
struct duplicate {
    tld_guid guid;
    uint64_t offset;
    tld_message_kind earlier, later;
};

/*
 * GUID_MARK on an undeclared GUID means that it is in `references`. On an entity it means that the
 * entity has been given the type of a layer or a network.
 */
struct audit {
    tld_problem_sink sink;
    tld_profile *profile;
    const tld_parser *parser;
    tld_symbols symbols;
    struct guid_table guids;
    struct guid_gaps gaps;
    TLD_ARRAY(struct reference) references;
    TLD_ARRAY(struct duplicate) duplicates;
    bool ended;
    bool is_open_trace;               /* it has named its writer, and not yet its end */
    bool has_classes;                 /* Arm NN 20.02 declares none */
    tld_guid at_directory;            /* `gaps.next` at the latest timeline directory */
    tld_guid last_entity, last_event; /* what most references are to */
    tld_guid plain[UINT8_MAX + 1];    /* a cache of declared hashes but "layer" and "network" */
    tld_guid last_retained;           /* the tail of the latest retention */
};

struct audit *audit_new(tld_problem_sink sink, tld_profile *profile)
{
    struct audit *audit = calloc(1, sizeof *audit);
    if (!audit || tld_symbols_init(&audit->symbols) != TLD_OK) {
        audit_free(audit);
        return NULL;
    }
    audit->sink = sink;
    audit->profile = profile;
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
    free(audit->duplicates.at);
    free(audit);
}

TLD_COLD static tld_status note_twice(struct audit *audit, tld_guid guid, unsigned earlier,
                                      tld_message_kind kind)
{
    const struct duplicate duplicate = {guid, tld_parser_offset(audit->parser),
                                        (tld_message_kind)earlier, kind};
    return TLD_APPEND(audit->duplicates, duplicate) ? TLD_OK : TLD_E_MEMORY;
}

/* Labels, classes and entities are declared again and again; events and relationships never are. */
TLD_NOINLINE static tld_status declare_any(struct audit *audit, tld_guid guid,
                                           tld_message_kind kind)
{
    const unsigned earlier = guid_table_get(&audit->guids, guid) & GUID_KIND;
    if (!earlier)
        return guid_table_set(&audit->guids, guid, kind + 1) &&
                       (guid_gaps_step(&audit->gaps, guid) ||
                        guid_gaps_see(&audit->gaps, guid, audit->parser))
                   ? TLD_OK
                   : TLD_E_MEMORY;
    const bool may_repeat = kind != TLD_MESSAGE_EVENT && kind != TLD_MESSAGE_RELATIONSHIP;
    return (may_repeat && earlier == kind + 1) || earlier == GUID_FORGOTTEN
               ? TLD_OK
               : note_twice(audit, guid, earlier - 1, kind);
}

TLD_INLINE tld_status declare(struct audit *audit, tld_guid guid, tld_message_kind kind)
{
    if (guid / GUIDS_PER_WORD != audit->guids.open_key || !guid_gaps_step(&audit->gaps, guid))
        return declare_any(audit, guid, kind);
    return guid_table_set(&audit->guids, guid, kind + 1) ? TLD_OK : TLD_E_MEMORY;
}

TLD_INLINE tld_guid *plain_slot(struct audit *audit, tld_guid guid)
{
    return &audit->plain[(uint8_t)(guid >> 8)];
}

/* Keeps the first reference to a GUID that is not declared yet. Stores the GUID's word, if any. */
static tld_status refer(struct audit *audit, struct reference reference, tld_word *word)
{
    const tld_guid guid = reference.guid;
    const tld_symbol symbol = guid_is_hash(guid) ? tld_symbols_mention(&audit->symbols, guid) : 0;
    if (guid_is_hash(guid) && !symbol)
        return TLD_E_MEMORY;
    *word = tld_symbol_at(&audit->symbols, symbol)->word;
    const unsigned bits = guid_table_get(&audit->guids, guid);
    if (symbol && bits & GUID_KIND && *word != TLD_WORD_LAYER && *word != TLD_WORD_NETWORK)
        *plain_slot(audit, guid) = guid;
    if (bits != 0)
        return TLD_OK;
    reference.offset = tld_parser_offset(audit->parser);
    const bool kept =
        TLD_APPEND(audit->references, reference) && guid_table_set(&audit->guids, guid, GUID_MARK);
    return kept ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_label(void *user, const tld_label *label)
{
    struct audit *audit = user;
    if (tld_starts_with(label->value, TLD_WRITER_LABEL))
        audit->is_open_trace = true;
    else if (strcmp(label->value, TLD_END_LABEL) == 0)
        audit->is_open_trace = false;
    const char *first =
        tld_symbol_text(&audit->symbols, tld_symbols_find(&audit->symbols, label->guid));
    const bool is_label =
        (guid_table_get(&audit->guids, label->guid) & GUID_KIND) == TLD_MESSAGE_LABEL + 1;
    if (is_label && first && strcmp(first, label->value) != 0)
        return note_twice(audit, label->guid, TLD_MESSAGE_LABEL, TLD_MESSAGE_LABEL);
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
    audit->has_classes = true;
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
 * Two gaps are normal before the relationship that gives a layer or a network its type. The first
 * time, GUIDs were used up between building it and loading it. Later times are activations, and
 * GUIDs were used up since the directory, while the timeline was off.
 */
TLD_NOINLINE static tld_status allow_gap_before(struct audit *audit, const tld_relationship *typing)
{
    const unsigned bits = guid_table_get(&audit->guids, typing->head);
    const bool again = bits > GUID_MARK;
    const bool noted =
        guid_gaps_allow(&audit->gaps, again ? audit->at_directory : typing->head, typing->guid) &&
        guid_table_set(&audit->guids, typing->head, bits | GUID_MARK);
    return noted ? TLD_OK : TLD_E_MEMORY;
}

/* True if the last retention had the same tail: an execution's second is by its workload. */
TLD_INLINE bool track_retention(struct audit *audit, const tld_relationship *relationship)
{
    if (relationship->type != TLD_RELATIONSHIP_RETENTION)
        return false;
    const bool twice = audit->last_retained == relationship->tail;
    audit->last_retained = relationship->tail;
    return twice;
}

TLD_NOINLINE static tld_status check_relationship(struct audit *audit,
                                                  const tld_relationship *relationship)
{
    const bool old = !relationship->has_attribute;
    tld_word word = TLD_WORD_UNKNOWN;
    TLD_TRY(declare(audit, relationship->guid, TLD_MESSAGE_RELATIONSHIP));
    if (relationship->attribute != 0)
        TLD_TRY(
            refer(audit, (struct reference){relationship->attribute, .in_old_graph = old}, &word));
    const bool of_workload =
        track_retention(audit, relationship) && (old || word == TLD_WORD_EXECUTION_OF);
    TLD_TRY(refer(audit, (struct reference){relationship->head, .of_workload = of_workload, old},
                  &word));
    TLD_TRY(refer(audit, (struct reference){relationship->tail, .in_old_graph = old}, &word));
    return word == TLD_WORD_LAYER || word == TLD_WORD_NETWORK
               ? allow_gap_before(audit, relationship)
               : TLD_OK;
}

/* Fast path: true only if refer() would have nothing to do. On false, do the full check. */
TLD_INLINE bool is_known(struct audit *audit, tld_guid guid)
{
    if (guid_is_hash(guid))
        return *plain_slot(audit, guid) == guid;
    return guid == audit->last_entity || guid == audit->last_event ||
           guid_table_get(&audit->guids, guid);
}

static tld_status take_relationship(void *user, const tld_relationship *relationship)
{
    struct audit *audit = user;
    if ((relationship->attribute != 0 && !is_known(audit, relationship->attribute)) ||
        !is_known(audit, relationship->head) || !is_known(audit, relationship->tail))
        return check_relationship(audit, relationship);
    (void)track_retention(audit, relationship);
    return declare(audit, relationship->guid, TLD_MESSAGE_RELATIONSHIP);
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    struct audit *audit = user;
    (void)packet;
    audit->gaps.at_packet = audit->gaps.next;
    audit->gaps.packet_offset = tld_parser_offset(audit->parser);
    return TLD_OK;
}

static tld_status take_directory(void *user, const tld_directory *directory)
{
    struct audit *audit = user;
    (void)directory;
    audit->at_directory = audit->gaps.next;
    audit->gaps.resuming = true;
    return TLD_OK;
}

/* A cut comes at the end, and so leaves no gap. */
static tld_status take_problem(void *user, const tld_problem *problem)
{
    struct audit *audit = user;
    const tld_rule rule = tld_rule_of(problem);
    if (problem->severity != TLD_ERROR || rule == TLD_RULE_CUT_PACKET ||
        rule == TLD_RULE_LOST_PACKETS)
        return TLD_OK;
    const uint64_t offset = tld_parser_stream(audit->parser)->bytes;
    return TLD_APPEND(audit->gaps.unreadable, offset) ? TLD_OK : TLD_E_MEMORY;
}

/* Arm NN 20.02 counts its GUIDs without a lock. That is no damage, so it is only a warning. */
static tld_status report_duplicate(const struct audit *audit, const struct duplicate *duplicate)
{
    static const char *const nouns[] = {"label", "entity", "event class", "relationship", "event"};
    const bool raced = !audit->has_classes && !guid_is_hash(duplicate->guid) && audit->profile &&
                       audit->profile->threads.count > 1;
    char message[TLD_MESSAGE_SIZE];
    (void)snprintf(message, sizeof message,
                   "GUID %" PRIu64 " is declared as two different things (%s, then %s%s); %s",
                   duplicate->guid, nouns[duplicate->earlier],
                   duplicate->earlier == duplicate->later ? "another " : "",
                   nouns[duplicate->later],
                   raced ? "Arm NN 20.02 does this when two threads run at once, and a time near "
                           "it may be wrong or missing"
                         : "a byte has changed, or the capture mixes two runs");
    const tld_problem problem = {raced ? TLD_WARNING : TLD_ERROR,
                                 tld_rule_name(TLD_RULE_DUPLICATE_GUID), duplicate->offset,
                                 message};
    return audit->sink.fn ? audit->sink.fn(audit->sink.user, &problem) : TLD_OK;
}

/* What else was found that leaves GUIDs undeclared. */
static const char *why_undeclared(const struct audit *audit)
{
    if (audit->gaps.unreadable.count > 0)
        return "it was probably in a part that is damaged or missing";
    if (audit->gaps.losses.count > 0)
        return "it was probably in the packets that were lost";
    for (size_t i = 0; audit->profile && i < audit->profile->problems.count; i++)
        if (tld_rule_of(&audit->profile->problems.at[i]) == TLD_RULE_HALF_DECLARED)
            return "it is probably in the missing part of a network's description";
    return "the capture began late, a packet was lost or a byte has changed";
}

/* An undeclared workload is left to the profile, which can tell an exported output from a loss. */
static tld_status report_reference(const struct audit *audit, const struct reference *reference,
                                   const char *why)
{
    if (reference->of_workload || guid_table_get(&audit->guids, reference->guid) & GUID_KIND)
        return TLD_OK;
    /* Arm NN 20.02 never declares its own labels and classes. */
    const tld_symbol symbol = tld_symbols_find(&audit->symbols, reference->guid);
    if (reference->in_old_graph && tld_symbol_word(&audit->symbols, symbol) != TLD_WORD_UNKNOWN)
        return TLD_OK;
    return tld_report(&audit->sink, TLD_RULE_DANGLING_REFERENCE, reference->offset,
                      "a reference to GUID %" PRIu64 ", which is never declared; %s",
                      reference->guid, why);
}

/* Reports the duplicates so far, and the references to GUIDs up to `last`. */
static tld_status report_up_to(struct audit *audit, tld_guid last)
{
    for (size_t i = 0; i < audit->duplicates.count; i++)
        TLD_TRY(report_duplicate(audit, &audit->duplicates.at[i]));
    audit->duplicates.count = 0;
    const char *why = why_undeclared(audit);
    size_t kept = 0;
    for (size_t i = 0; i < audit->references.count; i++) {
        if (audit->references.at[i].guid > last)
            audit->references.at[kept++] = audit->references.at[i];
        else
            TLD_TRY(report_reference(audit, &audit->references.at[i], why));
    }
    audit->references.count = kept;
    return TLD_OK;
}

/* The watcher of a profile that keeps nothing. */
static tld_status take_instalment(void *user, const tld_profile *profile)
{
    struct audit *audit = user;
    struct guid_gaps *gaps = &audit->gaps;
    if (audit->ended)
        return TLD_OK;
    TLD_TRY(list_starts(&gaps->starts, profile));
    /* The count may yet come back from its latest leap. */
    const tld_guid reached = gaps->next == gaps->leap.end + 1 ? gaps->leap.first : gaps->next;
    const uint64_t horizon = HORIZON * profile->instalment;
    if (reached < audit->guids.first_key * GUIDS_PER_WORD + horizon * 3 / 2)
        return TLD_OK;
    const tld_guid end = reached - horizon;
    TLD_TRY(guid_gaps_settle(gaps, &audit->guids, end));
    TLD_TRY(report_up_to(audit, end));
    return guid_table_forget(&audit->guids, end) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_end(void *user, const tld_stream_info *stream)
{
    struct audit *audit = user;
    (void)stream;
    audit->ended = true;
    if (audit->is_open_trace)
        TLD_TRY(tld_report(&audit->sink, TLD_RULE_UNFINISHED_TRACE, TLD_NO_OFFSET,
                           TLD_UNFINISHED_TRACE));
    if (audit->profile)
        TLD_TRY(list_starts(&audit->gaps.starts, audit->profile));
    /* With no network and no region, nothing says that the writer counts its GUIDs up. */
    if (!audit->profile || audit->profile->networks.count > 0)
        TLD_TRY(guid_gaps_report(&audit->gaps, &audit->guids, &audit->sink));
    return report_up_to(audit, UINT64_MAX);
}

tld_status audit_attach(struct audit *audit, tld_parser *parser)
{
    audit->parser = parser;
    if (audit->profile)
        audit->profile->auditor = (tld_watcher){take_instalment, audit};
    TLD_TRY(tld_symbols_attach(&audit->symbols, parser));
    TLD_TRY(tld_parser_on_packet(parser, take_packet, audit));
    TLD_TRY(tld_parser_on_label(parser, take_label, audit));
    TLD_TRY(tld_parser_on_entity(parser, take_entity, audit));
    TLD_TRY(tld_parser_on_event_class(parser, take_event_class, audit));
    TLD_TRY(tld_parser_on_event(parser, take_event, audit));
    TLD_TRY(tld_parser_on_relationship(parser, take_relationship, audit));
    TLD_TRY(tld_parser_on_directory(parser, take_directory, audit));
    TLD_TRY(tld_parser_on_problem(parser, take_problem, audit));
    return tld_parser_on_end_audit(parser, take_end, audit);
}

const struct loss *audit_loss(const struct audit *audit, size_t index)
{
    return index < audit->gaps.losses.count ? &audit->gaps.losses.at[index] : NULL;
}

uint64_t audit_missing_so_far(const struct audit *audit)
{
    return guid_gaps_missing(&audit->gaps, &audit->guids, audit->profile->threads.count);
}
