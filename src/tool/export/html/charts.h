/* The HTML report's charts of latency and of counters. */
#ifndef TLD_EXPORT_HTML_CHARTS_H
#define TLD_EXPORT_HTML_CHARTS_H

#include "export/html/section.h"

/* These two need a network with at least one measured inference. */
tld_status html_latency(const struct html_section *section); /* error: TLD_E_MEMORY */
void html_distribution(const struct html_section *section);
void html_counter(tld_writer *out, const tld_series *series);

#endif
