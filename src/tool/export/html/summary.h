/* The figures of a network that the HTML report leads with. */
#ifndef TLD_EXPORT_HTML_SUMMARY_H
#define TLD_EXPORT_HTML_SUMMARY_H

#include "export/html/section.h"

void html_summary(const struct html_section *section);

#endif
