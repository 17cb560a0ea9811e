/* Joins each beginning to its end. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "import/chrome/trace.h"

enum {
    FURTHEST_MATCH = 64 /* how many open slices an end may pass over to find its name */
};

struct pairing {
    struct trace *trace;
    TLD_ARRAY(struct record *) open; /* in the lane in hand, outermost first */
    bool is_balanced;                /* that lane has as many ends as beginnings */
};

static bool is_edge(const struct record *record)
{
    return record->shape == SHAPE_BEGIN || record->shape == SHAPE_END;
}

static int compare_edges(const void *left, const void *right)
{
    const struct record *a = left;
    const struct record *b = right;
    if (a->lane != b->lane)
        return TLD_ORDER(a->lane, b->lane);
    return a->start != b->start ? TLD_ORDER(a->start, b->start) : TLD_ORDER(a->order, b->order);
}

static const char *name_of(const struct trace *trace, const struct record *record)
{
    return trace->labels.at[record->label].name;
}

/*
 * The name that `end` looks for, or "". Some writers give an end a name of its own, such as "done".
 * That can be told from an end whose beginning is lost only if the lane lacks no edge.
 */
static const char *name_sought(const struct pairing *pairing, const struct record *end)
{
    const struct label *label = &pairing->trace->labels.at[end->label];
    return pairing->is_balanced && !end->is_async && !label->is_begun ? "" : label->name;
}

/* An end closes the innermost slice of its name or, if it has no name, the innermost of all. */
static void try_to_close(struct pairing *pairing, struct record *end)
{
    const char *name = name_sought(pairing, end);
    struct record **open = pairing->open.at;
    const size_t count = pairing->open.count;
    for (size_t at = count; at-- > 0 && count - at <= FURTHEST_MATCH;) {
        struct record *begin = open[at];
        if (*name && !tld_same_text(name, name_of(pairing->trace, begin)))
            continue;
        begin->shape = SHAPE_WHOLE;
        begin->duration = end->start - begin->start;
        begin->end_order = end->order;
        end->shape = SHAPE_SPENT;
        for (pairing->open.count--; at < pairing->open.count; at++)
            open[at] = open[at + 1];
        return;
    }
}

/*
 * Takes the edges of one instant in the file's order. If the file is not in time order, that says
 * little, so the ends that name an earlier slice go first, and the others get a second try.
 */
static tld_status pair_instant(struct pairing *pairing, struct record *first,
                               const struct record *end, bool is_shuffled)
{
    for (struct record *edge = first; is_shuffled && edge < end; edge++)
        if (edge->shape == SHAPE_END && *name_sought(pairing, edge))
            try_to_close(pairing, edge);
    for (struct record *edge = first; edge < end; edge++) {
        if (edge->shape == SHAPE_END)
            try_to_close(pairing, edge);
        else if (edge->shape == SHAPE_BEGIN && !TLD_APPEND(pairing->open, edge))
            return TLD_E_MEMORY;
    }
    for (struct record *edge = first; is_shuffled && edge < end; edge++)
        if (edge->shape == SHAPE_END)
            try_to_close(pairing, edge);
    return TLD_OK;
}

static size_t count_ends(const struct record *edges, size_t count)
{
    size_t ends = 0;
    for (size_t i = 0; i < count; i++)
        ends += edges[i].shape == SHAPE_END;
    return ends;
}

static tld_status pair_lanes(struct pairing *pairing, struct record *edges, size_t count)
{
    for (size_t at = 0, end; at < count;) {
        bool is_shuffled = false;
        for (end = at + 1; end < count && edges[end].lane == edges[at].lane; end++)
            is_shuffled |= edges[end].order < edges[end - 1].order;
        pairing->is_balanced = 2 * count_ends(edges + at, end - at) == end - at;
        pairing->open.count = 0;
        for (size_t next = at; at < end; at = next) {
            while (next < end && edges[next].start == edges[at].start)
                next++;
            TLD_TRY(pair_instant(pairing, edges + at, edges + next, is_shuffled));
        }
    }
    return TLD_OK;
}

static tld_status report_unmatched(const struct trace *trace, enum shape shape, const char *what)
{
    const struct record *first = NULL;
    uint64_t count = 0;
    for (size_t i = 0; i < trace->records.count; i++) {
        const struct record *record = &trace->records.at[i];
        if (record->shape != shape)
            continue;
        first = first && first->start <= record->start ? first : record;
        count++;
    }
    if (!first)
        return TLD_OK;
    return tld_report(trace->problems, TLD_RULE_UNFINISHED_SPAN, TLD_NO_OFFSET,
                      "%" PRIu64 " slice%s %s, and so no time; the first is \"%s\" at ts "
                      "%" PRIu64,
                      count, count == 1 ? " has" : "s have", what,
                      tld_brief(name_of(trace, first)).text, first->start / 1000);
}

/* Moves the edges to the front, and returns their count. */
static size_t gather_edges(struct record *records, size_t count)
{
    size_t edges = 0;
    for (size_t i = 0; i < count; i++) {
        const struct record record = records[i];
        if (is_edge(&record)) {
            records[i] = records[edges];
            records[edges++] = record;
        }
    }
    return edges;
}

static void drop_ends(struct trace *trace)
{
    size_t kept = 0;
    for (size_t i = 0; i < trace->records.count; i++) {
        struct record record = trace->records.at[i];
        if (record.shape == SHAPE_BEGIN) {
            record.shape = SHAPE_UNFINISHED;
            record.duration = UINT64_MAX - record.start;
        }
        if (record.shape == SHAPE_WHOLE || record.shape == SHAPE_UNFINISHED)
            trace->records.at[kept++] = record;
    }
    trace->records.count = kept;
}

tld_status pair_edges(struct trace *trace)
{
    struct pairing pairing = {trace};
    const size_t count = gather_edges(trace->records.at, trace->records.count);
    if (count == 0)
        return TLD_OK;
    qsort(trace->records.at, count, sizeof(struct record), compare_edges);
    const tld_status status = pair_lanes(&pairing, trace->records.at, count);
    free((void *)pairing.open.at);
    TLD_TRY(status);
    TLD_TRY(report_unmatched(trace, SHAPE_BEGIN, "a B event but no E"));
    TLD_TRY(report_unmatched(trace, SHAPE_END, "an E event but no B"));
    drop_ends(trace);
    return TLD_OK;
}
