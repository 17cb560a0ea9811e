/* The layout of Arm's own decoder, byte for byte, for scripts that were written against it. */
#ifndef TLD_EXPORT_ARMNN_H
#define TLD_EXPORT_ARMNN_H

#include "export/exports.h"

bool armnn_has_table(const struct table *table);

/* The selection has only tables that the layout has. */
write_fn write_armnn;

#endif
