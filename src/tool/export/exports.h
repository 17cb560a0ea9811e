/* What a command has found, as a document. cli/formats.c says what each needs in `results`. */
#ifndef TLD_EXPORT_EXPORTS_H
#define TLD_EXPORT_EXPORTS_H

#include "tables/selection.h"

/* Errors: TLD_E_MEMORY; `out->status`; E_REFUSED, with the cause in `results->error`. */
typedef tld_status write_fn(tld_writer *out, const struct results *results);

write_fn write_armnn; /* of a selection whose every table passes armnn_has_table() */
write_fn write_check_junit;
write_fn write_chrome;
write_fn write_diff_junit;
write_fn write_dot;
write_fn write_html;
write_fn write_overview; /* of a selection that is for people, whose tables it does not print */
write_fn write_sqlite;   /* exists only with HAVE_SQLITE */

write_fn write_trend_sheet; /* for people: the layers, with a column for each run */

bool armnn_has_table(const struct table *table);

enum {
    MOST_FINDINGS_SHOWN = 12
};

/* These two go ahead of tables that are for people, and return whether they wrote anything. */
bool write_notes(tld_writer *out, const struct results *results, tld_severity least);
bool write_report_lead(tld_writer *out, const struct results *results); /* latency, then notes */

/* The verdict in a few lines, to go ahead of the tables of a selection that is for people. */
void write_diff_headline(tld_writer *out, const struct diff *diff, const struct selection *style);

/* The steps of a trend as sentences, to go ahead of its sheet. */
void write_trend_lead(tld_writer *out, const struct results *results);

#endif
