/* The HTML report's tables of layers and of kernels. */
#ifndef TLD_EXPORT_HTML_TABLES_H
#define TLD_EXPORT_HTML_TABLES_H

#include "export/html/section.h"

void html_layers(const struct html_section *section);
/* Error: TLD_E_MEMORY. */
tld_status html_kernels(tld_writer *out, const struct results *results);

#endif
