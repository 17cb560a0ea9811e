/* One inference drawn along an axis of time. It is HTML, so that its text keeps its size. */
#ifndef TLD_EXPORT_HTML_TRACK_H
#define TLD_EXPORT_HTML_TRACK_H

#include "export/html/section.h"

struct html_track {
    const struct html_section *section;
    const char *name; /* what a screen reader calls it */
    const tld_inference *inference;
    const tld_span *spans; /* the inference's, in order of start */
    size_t span_count;
};

/* `extent` is the time that the axis must reach. */
void html_put_track(const struct html_track *track, uint64_t extent);

#endif
