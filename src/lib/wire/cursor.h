/*
 * The one way to read a stream's bytes: in either byte order, at any alignment, and never past the
 * end. A read that does not fit gives zero and marks the cursor, so a run of reads needs one check.
 */
#ifndef TLD_WIRE_CURSOR_H
#define TLD_WIRE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

typedef struct tld_cursor {
    const uint8_t *at;
    const uint8_t *end;
    bool big_endian;
    bool failed;
} tld_cursor;

/* The unchecked loads, for bytes that are already known to be there. */
TLD_INLINE uint32_t tld_load32(const uint8_t *bytes, bool big_endian)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) ? value
                                                                  : __builtin_bswap32(value);
}

TLD_INLINE uint64_t tld_load64(const uint8_t *bytes, bool big_endian)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) ? value
                                                                  : __builtin_bswap64(value);
}

TLD_INLINE uint16_t tld_load16(const uint8_t *bytes, bool big_endian)
{
    return (uint16_t)(bytes[big_endian] | bytes[!big_endian] << 8);
}

static inline tld_cursor tld_cursor_over(const uint8_t *bytes, size_t size, bool big_endian)
{
    return (tld_cursor){bytes, bytes + size, big_endian, false};
}

static inline size_t tld_remaining(const tld_cursor *in)
{
    return (size_t)(in->end - in->at);
}

/* Steps over `size` bytes and returns where they start, or NULL. */
static inline const uint8_t *tld_take(tld_cursor *in, uint64_t size)
{
    if (size > tld_remaining(in)) {
        in->failed = true;
        in->at = in->end;
        return NULL;
    }
    const uint8_t *start = in->at;
    in->at += size;
    return start;
}

/* A second cursor, `offset` bytes ahead of this one. */
static inline tld_cursor tld_ahead(tld_cursor in, uint64_t offset)
{
    (void)tld_take(&in, offset);
    return in;
}

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
TLD_INLINE uint64_t tld_read(tld_cursor *in, unsigned width)
{
    const uint8_t *bytes = tld_take(in, width);
    if (!bytes)
        return 0;
    if (width == 8)
        return tld_load64(bytes, in->big_endian);
    if (width == 4)
        return tld_load32(bytes, in->big_endian);
    return width == 2 ? tld_load16(bytes, in->big_endian) : bytes[0];
}

static inline uint32_t tld_read32(tld_cursor *in)
{
    return (uint32_t)tld_read(in, 4);
}

static inline uint16_t tld_read16(tld_cursor *in)
{
    return (uint16_t)tld_read(in, 2);
}

static inline uint8_t tld_read8(tld_cursor *in)
{
    return (uint8_t)tld_read(in, 1);
}

/* The bytes that a string takes after its length word, which counts the NUL. */
static inline uint64_t tld_padded(uint64_t size)
{
    return (size + 3) & ~(uint64_t)3;
}

/* A string, left in place. `length` may be NULL. */
static inline const char *tld_read_string(tld_cursor *in, size_t *length)
{
    const uint32_t size = tld_read32(in);
    const uint8_t *bytes = tld_take(in, tld_padded(size));
    const bool terminated = bytes && size > 0 && bytes[size - 1] == '\0';
    in->failed |= size > 0 && !terminated;
    if (length)
        *length = terminated ? size - 1 : 0;
    return terminated ? (const char *)bytes : "";
}

/* How many of the first bytes are all the same, as in padding or a hole in a file. */
static inline size_t tld_fill_size(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    while (count < size && bytes[count] == bytes[0])
        count++;
    return count;
}

#endif
