/* Walks the JSON around the events, and then takes the steps that fill the profile. */
#include <json.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock_labels.h"
#include "import/chrome/chrome.h"
#include "import/chrome/names.h"
#include "import/chrome/scanner.h"
#include "import/chrome/trace.h"

enum {
    DEEPEST_VALUE = 64
};

struct document {
    struct trace trace;
    struct scanner scanner;
    json_tokener *tokener;
    bool is_closed;
};

/* Reports damage after which nothing can be read. */
static tld_status give_up(const struct trace *trace, const char *cause)
{
    TLD_TRY(tld_report(trace->problems, TLD_RULE_BAD_JSON, trace->offset,
                       "%s; only the events before it were read", cause));
    return TLD_STOP;
}

/* Moves to the next thing in the text, and says whether there is one. */
static bool has_more(struct document *document)
{
    const bool more = scanner_peek(&document->scanner) != EOF;
    document->trace.offset = document->scanner.offset;
    return more;
}

/* The value that was taken last, for the caller to release; NULL if it is malformed. */
static json_object *parse_value(struct document *document)
{
    json_tokener_reset(document->tokener);
    return json_tokener_parse_ex(document->tokener, document->scanner.value,
                                 (int)document->scanner.length + 1);
}

static tld_status read_event(struct document *document)
{
    struct trace *trace = &document->trace;
    if (!scanner_take_value(&document->scanner))
        return give_up(trace, "the trace ends within this event");
    if (document->scanner.length > LONGEST_VALUE)
        return tld_report(trace->problems, TLD_RULE_LIMIT, trace->offset,
                          "an event is past the limit of %d MiB, and was left out",
                          LONGEST_VALUE >> 20);
    json_object *event = parse_value(document);
    const enum json_tokener_error error = json_tokener_get_error(document->tokener);
    const tld_status status =
        json_object_is_type(event, json_type_object)
            ? take_event(trace, event)
            : tld_report(trace->problems, TLD_RULE_BAD_JSON, trace->offset,
                         "an event is malformed (%s), and was left out",
                         error ? json_tokener_error_desc(error) : "it is no object");
    json_object_put(event);
    return status;
}

/* The format lets a writer stop after any event, with or without a comma. */
static tld_status read_events(struct document *document)
{
    while (has_more(document) && !scanner_accept(&document->scanner, ']'))
        if (!scanner_accept(&document->scanner, ','))
            TLD_TRY(read_event(document));
    return TLD_OK;
}

static tld_status read_member(struct document *document)
{
    struct scanner *scanner = &document->scanner;
    if (!scanner_take_value(scanner) || !scanner_accept(scanner, ':'))
        return give_up(&document->trace, "a key and a colon should be here");
    const bool has_notes = strcmp(scanner->value, "\"otherData\"") == 0;
    const bool has_events = strcmp(scanner->value, "\"traceEvents\"") == 0 ||
                            strcmp(scanner->value, "\"" CHROME_STRUCTURE "\"") == 0;
    if (has_events && scanner_accept(scanner, '['))
        return read_events(document);
    if (!scanner_take_value(scanner))
        return give_up(&document->trace, "the trace ends within this member");
    json_object *other_data = has_notes ? parse_value(document) : NULL;
    const tld_status status = exported_take_notes(&document->trace, other_data);
    json_object_put(other_data);
    return status;
}

static tld_status read_members(struct document *document)
{
    while (has_more(document) && !(document->is_closed = scanner_accept(&document->scanner, '}')))
        if (!scanner_accept(&document->scanner, ','))
            TLD_TRY(read_member(document));
    return TLD_OK;
}

static tld_status read_text(struct document *document)
{
    struct scanner *scanner = &document->scanner;
    for (const char *mark = CHROME_BYTE_ORDER_MARK; *mark && scanner_accept(scanner, *mark);)
        mark++;
    if (scanner_accept(scanner, '['))
        TLD_TRY(read_events(document));
    else if (scanner_accept(scanner, '{'))
        TLD_TRY(read_members(document));
    if (has_more(document))
        return give_up(&document->trace, "more text follows the end of the trace");
    if (document->trace.is_traced && !document->is_closed)
        return tld_report(document->trace.problems, TLD_RULE_UNFINISHED_TRACE, TLD_NO_OFFSET,
                          TLD_UNFINISHED_TRACE);
    if (document->trace.is_exported && !document->is_closed)
        return tld_report(document->trace.problems, TLD_RULE_SKIPPED_EVENT, scanner->offset,
                          "this export lacks its end, so any later events are missing, and so is "
                          "what it said of damage to its capture");
    return TLD_OK;
}

static tld_status read_within_limits(struct document *document)
{
    const tld_status status = read_text(document);
    if (document->scanner.source->status == TLD_E_MEMORY)
        return TLD_E_MEMORY;
    if (status != TLD_E_LIMIT)
        return status == TLD_STOP ? TLD_OK : status;
    return tld_report(document->trace.problems, TLD_RULE_LIMIT, document->trace.offset,
                      "the trace is past the limit of %d events, or of %d names in %d MiB; only "
                      "the events before this were read",
                      MOST_RECORDS, MOST_NAMES, MOST_NAME_BYTES >> 20);
}

static tld_status read_document(struct document *document)
{
    struct trace *trace = &document->trace;
    TLD_TRY(read_within_limits(document));
    TLD_TRY(report_skipped_events(trace));
    if (trace->labels.count == 0 && trace->counters.count == 0 && !trace->is_exported)
        return refuse_input(trace->problems, TLD_RULE_UNREADABLE,
                            "is a Chrome trace with no slice or counter that can be read: those "
                            "are the events of phase B, E, X, b, e and C");
    TLD_TRY(onert_add_networks(trace));
    TLD_TRY(trace_survey_processes(trace));
    TLD_TRY(exported_add_networks(trace));
    TLD_TRY(pair_edges(trace));
    TLD_TRY(add_slices(trace));
    TLD_TRY(add_counters(trace));
    if (trace->profile->spans.count > 0 || trace->profile->inferences.count > 0)
        return TLD_OK;
    return tld_report(trace->problems, TLD_RULE_NO_SPANS, TLD_NO_OFFSET,
                      "nothing was timed: no slice of the trace has both a start and an end");
}

tld_status chrome_read(struct source *source, tld_profile *profile,
                       const tld_problem_sink *problems)
{
    struct document *document = calloc(1, sizeof *document);
    if (!document)
        return TLD_E_MEMORY;
    document->trace = (struct trace){profile, problems};
    document->scanner.source = source;
    document->tokener = json_tokener_new_ex(DEEPEST_VALUE);
    const tld_status status = document->tokener ? read_document(document) : TLD_E_MEMORY;
    if (document->tokener)
        json_tokener_free(document->tokener);
    trace_free(&document->trace);
    free(document);
    return status;
}
