/* The tables of report that a network's section shows. Each can fail with TLD_E_MEMORY. */
#ifndef TLD_EXPORT_HTML_TABLES_H
#define TLD_EXPORT_HTML_TABLES_H

#include "export/html/section.h"

tld_status html_operators(const struct html_section *section);
tld_status html_layers(const struct html_section *section);
tld_status html_tail(const struct html_section *section);
tld_status html_stages(const struct html_section *section);

#endif
