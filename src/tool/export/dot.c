/* A profile's networks as a graph for Graphviz, with each layer coloured by its share of time. */
#include "base/escape.h"
#include "export/exports.h"
#include "profile/ranking.h"
#include "profile/store.h"

enum {
    GLYPHS_IN_LINE = 48,
    GLYPHS_IN_NOTE = 120,
    SHADES = 9,          /* in the colour scheme, from 1 */
    FIRST_DARK_SHADE = 7 /* from here on, black text is hard to read */
};

/* In a label, Graphviz expands both backslash sequences and HTML entities. */
static void put_label_byte(tld_writer *out, char byte)
{
    if (byte == '"' || byte == '\\')
        tld_put_char(out, '\\');
    tld_put_char(out, byte);
    if (byte == '&')
        tld_put(out, "amp;");
}

/* Each line of a long text is a string of its own, since Graphviz limits their length. */
static void put_label_text(tld_writer *out, const char *text, size_t line)
{
    const char *end = text + strlen(text);
    for (size_t count = 0; text < end; count++) {
        if (count > 0 && count % line == 0)
            tld_put(out, "\\n\" + \"");
        const tld_glyph glyph = tld_next_glyph(&text, end);
        for (unsigned i = 0; i < glyph.size; i++)
            put_label_byte(out, glyph.bytes[i]);
    }
}

/* Relative to the heaviest layer, so that a network of many small ones still has contrast. */
static unsigned shade_of(double share, double largest_share)
{
    return largest_share > 0 ? 1 + (unsigned)(share / largest_share * (SHADES - 1) + 0.5) : 1;
}

/* The median or, if a summary lacks that, the mean. */
static void put_usual(tld_writer *out, const tld_stats *time, const char *noun)
{
    const bool has_median = time->median != TLD_NOT_GIVEN;
    tld_putf(out, "%s %s%s", has_median ? "median" : "mean", noun,
             tld_duration_text(has_median ? time->median : time->mean).text);
}

static void put_cost(tld_writer *out, const tld_network *network, const tld_layer *layer)
{
    const tld_stats *time = tld_ranking_stats(network, layer);
    if (time->count == 0) {
        tld_put(out, "not timed");
        return;
    }
    tld_put_real(out, layer->share, 1);
    tld_put(out, "%, ");
    put_usual(out, time, "");
}

static void put_layer(tld_writer *out, const tld_profile *profile, tld_id id, double largest_share)
{
    const tld_layer *layer = &profile->layers.at[id];
    const unsigned shade = shade_of(layer->share, largest_share);
    tld_putf(out, "    n%lu [label=\"", (unsigned long)id);
    put_label_text(out, layer->label, GLYPHS_IN_LINE);
    tld_put(out, "\\n");
    put_cost(out, &profile->networks.at[layer->network], layer);
    if (layer->backend) {
        tld_put(out, " on ");
        put_label_text(out, layer->backend, GLYPHS_IN_LINE);
    }
    tld_putf(out, "\", fillcolor=%u%s];\n", shade,
             shade >= FIRST_DARK_SHADE ? ", fontcolor=\"#ffffff\"" : "");
}

static void put_edge(tld_writer *out, tld_id from, tld_id to, const char *attributes)
{
    tld_putf(out, "    n%lu -> n%lu%s;\n", (unsigned long)from, (unsigned long)to, attributes);
}

static void put_title(tld_writer *out, const tld_network *network)
{
    tld_put(out, "    label=\"");
    if (network->number > 0)
        tld_putf(out, "network %lu", (unsigned long)network->number);
    else
        tld_put(out, "regions");
    if (network->latency.count > 0) {
        tld_put(out, "\\n");
        put_usual(out, &network->latency, "inference ");
    }
    if (network->unattributed > 0)
        tld_putf(out, "\\n%s unattributed in all", tld_duration_text(network->unattributed).text);
    if (network->by_kernel_time)
        tld_put(out, "\\nlayers by kernel time");
    tld_put(out, "\";\n");
}

static void put_network(tld_writer *out, const tld_profile *profile, const tld_network *network)
{
    const tld_layer *layers = profile->layers.at;
    double largest_share = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        largest_share = TLD_MAX(largest_share, layers[network->layers[i]].share);

    tld_putf(out, "  subgraph cluster_%lu {\n", (unsigned long)network->number);
    put_title(out, network);
    /* Graphviz leaves out a cluster with no node, and its title with it. */
    if (network->layer_count == 0)
        tld_putf(out, "    empty%lu [label=\"no layers recorded\", style=dashed];\n",
                 (unsigned long)network->number);
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_id id = network->layers[i];
        put_layer(out, profile, id, largest_share);
        if (layers[id].parent != TLD_NONE)
            put_edge(out, layers[id].parent, id, " [style=dashed, arrowhead=none]");
    }
    for (size_t i = 0; i < network->connection_count; i++)
        put_edge(out, network->connections[i].from, network->connections[i].to, "");
    tld_put(out, "  }\n");
}

/* Above the whole graph. */
static void put_warnings(tld_writer *out, const struct problem_log *notes)
{
    if (worst_severity(notes) == TLD_NOTE)
        return;
    struct note_cursor cursor = {0};
    tld_put(out, "  labelloc=t;\n  label=\"");
    for (const struct logged_problem *note;
         (note = next_note(notes, &cursor)) && note->problem.severity > TLD_NOTE;) {
        tld_putf(out, "%s: ", tld_severity_name(note->problem.severity));
        put_label_text(out, note->problem.message, GLYPHS_IN_NOTE);
        tld_put(out, "\\n\" + \"");
    }
    tld_put(out, "\";\n");
}

tld_status write_dot(tld_writer *out, const struct results *results)
{
    const tld_profile *profile = results->run->profile;
    tld_put(out, "digraph profile {\n"
                 "  graph [fontname=Helvetica, color=gray, ranksep=0.3];\n"
                 "  node [fontname=Helvetica, fontsize=11, shape=box, style=\"filled,rounded\",\n"
                 "        colorscheme=orrd9];\n");
    for (size_t i = 0; i < profile->networks.count; i++)
        put_network(out, profile, &profile->networks.at[i]);
    put_warnings(out, &results->run->capture->problems);
    tld_put(out, "}\n");
    return out->status;
}
