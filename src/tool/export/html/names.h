/* The names in one table of the HTML page. A long one shows in a short form that no other has. */
#ifndef TLD_EXPORT_HTML_NAMES_H
#define TLD_EXPORT_HTML_NAMES_H

#include "base/writer.h"
#include "table/short_forms.h"

/* All zero is empty. */
struct html_names {
    tld_short_forms forms;
    size_t long_count;
    size_t whole_bytes; /* the markup that a long name may take when it is written whole */
};

bool html_name_is_long(const char *name);

/* Add them all, and then share `bytes` among the long ones. Error: TLD_E_MEMORY. */
tld_status html_names_add(struct html_names *names, const char *name);
tld_status html_names_fit(struct html_names *names, size_t bytes);

/* Returns false if even the short form had to be cut, and so may be another's too. */
bool html_short_name(tld_writer *out, const struct html_names *names, const char *name);

void html_names_free(struct html_names *names);

#endif
