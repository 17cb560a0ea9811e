/* The layout of Arm's own decoder, byte for byte, for scripts that were written against it. */
#ifndef TLD_EXPORT_ARMNN_H
#define TLD_EXPORT_ARMNN_H

#include "base/writer.h"
#include "cli/tables.h"

/* Refuses the tables and options that the layout has no place for. */
void check_armnn_options(const struct tables *tables);

/* `rows` are those of show_table_rows(). */
void print_armnn(tld_writer *out, const struct tables *tables, const tld_rows *rows,
                 bool no_messages);

#endif
