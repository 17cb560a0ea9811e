/* What the parts of the HTML report share. */
#ifndef TLD_EXPORT_HTML_HTML_H
#define TLD_EXPORT_HTML_HTML_H

#include "base/writer.h"
#include "profile/store.h"

/* Together these keep the page under 2 MB. Whatever they leave out, the page says so. */
enum {
    HTML_MAX_NETWORKS = 6,
    HTML_MAX_ROWS = 1000,   /* of layers, shared among the networks */
    HTML_MAX_SLICES = 1200, /* shared among the timelines */
    HTML_MAX_KERNELS = 50,
    HTML_MAX_COUNTERS = 12,
    HTML_MAX_NOTES = 20, /* of each kind */
    HTML_MAX_DEPTH = 5,
    HTML_WORD_BYTES = 40, /* these three count bytes of markup, after escaping */
    HTML_NAME_BYTES = 140,
    HTML_LINE_BYTES = 600
};

/* How many layers get a colour of their own, as classes c1 and up in the style sheet. */
enum {
    HTML_COLOURS = 6
};

/* One network's part of the page. */
struct html_section {
    tld_writer *out;
    const tld_profile *profile;
    const tld_network *network;
    const tld_id *ranked; /* its layers, as tld_rank_layers() orders them */
    size_t max_rows;
    size_t max_slices; /* in each timeline */
};

/* html_text.c */

/* Users' text, inert in an element or a quoted attribute, and cut short at `limit` bytes. */
void html_text(tld_writer *out, const char *text, size_t limit);
/* A layer's label, keeping the index that tells it apart even if its name is cut. */
void html_label(tld_writer *out, const tld_layer *layer);
/* Says how many `things` are left out, if any are. */
void html_left_out(tld_writer *out, size_t shown, size_t count, const char *things);

/* html_tables.c */

/* The number of a layer's colour, or 0 for the plain one. */
unsigned html_colour(const struct html_section *section, tld_id layer);
/* How many parents a layer has above it, up to HTML_MAX_DEPTH. */
unsigned html_depth(const tld_profile *profile, const tld_layer *layer);
void html_layers(const struct html_section *section);
/* Error: TLD_E_MEMORY. */
tld_status html_kernels(tld_writer *out, const tld_profile *profile);

/* html_charts.c and html_timeline.c. All but the first need a network that has a latency. */

void html_counter(tld_writer *out, const tld_series *series);
void html_latency(const struct html_section *section);
void html_distribution(const struct html_section *section);
void html_timelines(const struct html_section *section);

/* html_assets.c */

void html_style(tld_writer *out);
void html_script(tld_writer *out);

static inline size_t html_at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

/* The network's inference at `place`, or NULL if it has no part in the latency. */
static inline const tld_inference *html_measured(const struct html_section *section, size_t place)
{
    const tld_inference *inference =
        &section->profile->inferences.at[section->network->inferences[place]];
    return tld_inference_counts(inference) ? inference : NULL;
}

#endif
