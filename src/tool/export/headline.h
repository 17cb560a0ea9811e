/* The few lines that give people the answer, ahead of a command's tables. */
#ifndef TLD_EXPORT_HEADLINE_H
#define TLD_EXPORT_HEADLINE_H

#include "compare/verdict.h"
#include "tables/selection.h"

enum {
    MOST_FINDINGS_SHOWN = 12
};

/* In the style of a selection that is for people. */
void write_diff_headline(tld_writer *out, const struct diff *diff, const struct selection *style);

#endif
