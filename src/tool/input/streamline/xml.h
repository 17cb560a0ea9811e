/* An XML file's elements and their attributes. A file with a DTD is refused. */
#ifndef TLD_INPUT_STREAMLINE_XML_H
#define TLD_INPUT_STREAMLINE_XML_H

#include "input/source.h"

enum {
    LONGEST_XML = 16 << 20,
    DEEPEST_XML = 32
};

/* `attributes` has names and values in turn, and then NULL. */
typedef tld_status xml_element_fn(void *user, const char *name, const char **attributes);

/* Errors: E_REFUSED, with the cause in `error`; TLD_E_MEMORY; what `visit` returned. */
tld_status xml_read(struct source *source, xml_element_fn *visit, void *user, struct error *error);

/* The value, or NULL. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
