/* A network's section of the HTML report: its size limits, and how it shows a layer. */
#ifndef TLD_EXPORT_HTML_SECTION_H
#define TLD_EXPORT_HTML_SECTION_H

#include "base/writer.h"
#include "profile/store.h"
#include "tables/table.h"

/* Together these keep the page under 2 MB. Whatever they leave out, the page says so. */
enum {
    HTML_MAX_NETWORKS = 6,
    HTML_MAX_ROWS = 1000,   /* of layers, shared among the networks */
    HTML_MAX_SLICES = 1200, /* shared among the timelines */
    HTML_MAX_KERNELS = 50,
    HTML_MAX_COUNTERS = 12,
    HTML_MAX_NOTES = 40,
    HTML_MAX_DEPTH = 5,
    HTML_WORD_BYTES = 40, /* these four count bytes of markup, after escaping */
    HTML_NAME_BYTES = 140,
    HTML_LINE_BYTES = 600,
    HTML_NOTE_BYTES = 1200
};

/* How many layers get a colour of their own, as classes c1 and up in report.css. */
enum {
    HTML_COLOURS = 6
};

/* One network's part of the page. */
struct html_section {
    tld_writer *out;
    const tld_profile *profile;
    const struct audit *audit; /* NULL if the profile was imported */
    const tld_network *network;
    const struct rows *layers; /* of every network */
    const tld_id *ranked;      /* where this one's start among their ids */
    size_t max_rows;
    size_t max_slices; /* in each timeline */
};

/* The number of a layer's colour, or 0 for the plain one. */
unsigned html_colour(const struct html_section *section, tld_id layer);
/* How many parents a layer has above it, up to HTML_MAX_DEPTH. */
unsigned html_depth(const tld_profile *profile, const tld_layer *layer);
/* The network's inference at `index`, or NULL if it is unfinished or skipped. */
const tld_inference *html_measured(const struct html_section *section, size_t index);
/* Writes a layer's label. One that is cut short keeps its index, so that it stays unique. */
void html_label(tld_writer *out, const tld_layer *layer);
/* Writes a note of how many `things` are left out, if any are. */
void html_left_out(tld_writer *out, size_t shown, size_t count, const char *things);

#endif
