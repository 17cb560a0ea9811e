/* The HTML report's tables of a network's kernels, and of the layers that run each. */
#ifndef TLD_EXPORT_HTML_KERNELS_H
#define TLD_EXPORT_HTML_KERNELS_H

#include "export/html/section.h"

/* Error: TLD_E_MEMORY. */
tld_status html_kernels(const struct html_section *section);

#endif
