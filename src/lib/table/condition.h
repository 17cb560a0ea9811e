/* One "OP VALUE" test of a column. */
#ifndef TLD_TABLE_CONDITION_H
#define TLD_TABLE_CONDITION_H

#include <tldecode/table.h>

#define TLD_OPERATOR_LETTERS "=!<>~"

typedef struct tld_condition {
    size_t column;
    tld_column_type type;
    unsigned accepts; /* the outcomes of a comparison that pass */
    tld_cell value;
} tld_condition;

/*
 * Reads "OP VALUE" for a column of `condition->type`. The value may point into `text`, and trims
 * it.
 */
bool tld_parse_condition(tld_condition *condition, char *text);
bool tld_meets(const tld_condition *condition, const tld_cell *cell);

#endif
