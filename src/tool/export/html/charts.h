/* The HTML report's charts of latency and of counters. */
#ifndef TLD_EXPORT_HTML_CHARTS_H
#define TLD_EXPORT_HTML_CHARTS_H

#include "export/html/section.h"

/* Each can fail with TLD_E_MEMORY. The first two need a network with measured inferences. */
tld_status html_latency(const struct html_section *section);
tld_status html_distribution(const struct html_section *section);
tld_status html_counter(const struct html_section *section, const tld_series *series);

#endif
