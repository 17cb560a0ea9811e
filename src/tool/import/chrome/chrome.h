/* The importer of Chrome traces: anyone's, those of Samsung's ONE, and our own export. */
#ifndef TLD_IMPORT_CHROME_CHROME_H
#define TLD_IMPORT_CHROME_CHROME_H

#include <tldecode/profile.h>

#include "input/source.h"

#define CHROME_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* These are a row of load/readers.c. */
bool chrome_probe(struct source *source);
tld_status chrome_import(struct source *source, tld_profile *profile,
                         const tld_problem_sink *problems);

/* Whether it is a trace that `tldecode export` wrote. It peeks. */
bool chrome_is_export(struct source *source);

#endif
