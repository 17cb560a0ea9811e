/* What the formats share. Each has a file of its own, and knows nothing of the protocol. */
#ifndef TLD_TABLE_PRINTER_H
#define TLD_TABLE_PRINTER_H

#include "base/writer.h"
#include "table/view.h"

struct tld_printer {
    tld_format format;
    unsigned flags;
    size_t width;
    size_t tables; /* printed so far */
    tld_writer out;
};

typedef void tld_format_fn(tld_printer *printer, const tld_listing *listing);

tld_format_fn tld_print_aligned;   /* table and markdown */
tld_format_fn tld_print_delimited; /* csv and tsv */
tld_format_fn tld_print_json;      /* json and jsonl */

#endif
