/* The sizes, in bytes, of the fixed part of each record in a counter directory. */
#ifndef TLD_WIRE_COUNTER_DIRECTORY_H
#define TLD_WIRE_COUNTER_DIRECTORY_H

enum {
    TLD_NAMED_RECORD = 8, /* a device or a counter set */
    TLD_CATEGORY_RECORD = 12,
    TLD_OLD_CATEGORY_RECORD = 16,
    TLD_COUNTER_RECORD = 32,
    TLD_TABLE_ENTRY = 4,
};

#endif
