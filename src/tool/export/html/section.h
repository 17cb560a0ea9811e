/* A section of the HTML report: its size limits, and how it shows a layer. */
#ifndef TLD_EXPORT_HTML_SECTION_H
#define TLD_EXPORT_HTML_SECTION_H

#include "base/writer.h"
#include "profile/store.h"
#include "tables/table.h"

/* Together these keep the page under 3 MB. Whatever they leave out, the page says so. */
enum {
    HTML_MAX_NETWORKS = 6,
    HTML_MAX_LAYERS = 1000, /* these four are shared among the networks */
    HTML_MAX_LAYER_KERNELS = 400,
    HTML_MAX_LONG_ROWS = 200, /* of the tail, and of each table of stages */
    HTML_MAX_SLICES = 400,    /* in each timeline */
    HTML_MAX_ROWS = 40,       /* of any other table */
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

struct html_section {
    tld_writer *out;
    const struct results *results;
    const tld_profile *profile;
    size_t network_count;       /* on the page */
    const tld_network *network; /* NULL in the section of the counters */
    const tld_id *ranked;       /* its layers, from the heaviest */
};

/* The number of a layer's colour, or 0 for the plain one, as for NULL. */
unsigned html_colour(const struct html_section *section, const tld_layer *layer);
/* How many parents a layer has above it, up to HTML_MAX_DEPTH. */
unsigned html_depth(const tld_profile *profile, const tld_layer *layer);
/* The network's inference at `index`, or NULL if it does not count in the latency. */
const tld_inference *html_measured(const struct html_section *section, size_t index);
/* Writes a layer's index, which no other has, and its name, which may be cut short. */
void html_label(tld_writer *out, const tld_layer *layer);
/* Writes a note of how many of a `noun` are left out, if any are, and `which`. */
void html_left_out(tld_writer *out, size_t shown, size_t count, const char *noun,
                   const char *which);

#endif
