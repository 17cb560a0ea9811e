/* The HTML report's charts of a network's latency: over the run, and as a histogram. */
#ifndef TLD_EXPORT_HTML_LATENCY_H
#define TLD_EXPORT_HTML_LATENCY_H

#include "export/html/section.h"

/* Both need a network with measured inferences. Error: TLD_E_MEMORY. */
tld_status html_latency(const struct html_section *section);
tld_status html_distribution(const struct html_section *section);

#endif
