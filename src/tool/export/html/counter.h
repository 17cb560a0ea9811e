/* The HTML report's chart of a counter. */
#ifndef TLD_EXPORT_HTML_COUNTER_H
#define TLD_EXPORT_HTML_COUNTER_H

#include "export/html/section.h"

/* The series has at least one point. Error: TLD_E_MEMORY. */
tld_status html_counter(const struct html_section *section, const tld_series *series);

#endif
