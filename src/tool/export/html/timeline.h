/* The HTML report's timelines of a network's typical inference and of its slowest. */
#ifndef TLD_EXPORT_HTML_TIMELINE_H
#define TLD_EXPORT_HTML_TIMELINE_H

#include "export/html/section.h"

/* Error: TLD_E_MEMORY. */
tld_status html_timelines(const struct html_section *section);

#endif
