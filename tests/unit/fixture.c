#include "fixture.h"

#include "suites.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns room for `size` more bytes. Check logs each assertion, which is too slow to do here. */
static char *extend(bytes *to, size_t size)
{
    if (to->size + size >= to->capacity) {
        to->capacity = 2 * (to->size + size + 1);
        char *larger = to->capacity > size ? realloc(to->data, to->capacity) : NULL;
        if (!larger)
            abort();
        to->data = larger;
    }
    to->size += size;
    to->data[to->size] = '\0';
    return to->data + to->size - size;
}

void bytes_add(bytes *to, const void *data, size_t size)
{
    if (size > 0)
        memcpy(extend(to, size), data, size);
}

void bytes_printf(bytes *to, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    va_start(arguments, format);
    (void)vsnprintf(extend(to, length), length + 1, format, arguments);
    va_end(arguments);
}

const char *bytes_text(const bytes *from)
{
    return from->data ? from->data : "";
}

void bytes_free(bytes *buffer)
{
    free(buffer->data);
    *buffer = (bytes){0};
}

tld_status collect(void *to, const void *data, size_t size)
{
    bytes_add(to, data, size);
    return TLD_OK;
}

void assert_same_bytes(const char *what, const bytes *actual, const bytes *expected)
{
    size_t at = 0;

    while (at < actual->size && at < expected->size && actual->data[at] == expected->data[at])
        at++;
    ck_assert_msg(at == actual->size && at == expected->size,
                  "%s: at byte %zu, got \"%.200s\" (%zu bytes in all), not \"%.200s\" (%zu)", what,
                  at, bytes_text(actual) + at, actual->size, bytes_text(expected) + at,
                  expected->size);
}

bytes read_capture(const char *name, const char *suffix)
{
    bytes path = {0};
    bytes content = {0};
    char block[4096];

    bytes_printf(&path, "%s/%s%s", CAPTURES, name, suffix);
    FILE *file = fopen(path.data, "rb");
    ck_assert_msg(file, "cannot open %s", path.data);
    while (!feof(file) && !ferror(file))
        bytes_add(&content, block, fread(block, 1, sizeof block, file));
    ck_assert(!ferror(file));
    ck_assert_int_eq(fclose(file), 0);
    bytes_free(&path);
    return content;
}

typedef struct {
    bytes out;
    bool big_endian;
    size_t payload; /* where the open one starts */
} assembler;

static void store(const assembler *as, char *at, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++)
        ((unsigned char *)at)[as->big_endian ? width - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

static void add_integer(assembler *as, uint64_t value, size_t width)
{
    store(as, extend(&as->out, width), value, width);
}

/* These three take the start of a field and return its end. */
static const char *add_number(assembler *as, const char *field)
{
    char *end = NULL;
    uint64_t value = strtoull(field, &end, 0);

    ck_assert_msg(end != field, "not a field: %.20s", field);
    size_t width = *end == '.' ? strtoul(end + 1, &end, 10) : 4;
    add_integer(as, value, width);
    return end;
}

static const char *add_text(assembler *as, const char *field)
{
    bool counted = *field == '\'';
    size_t length = strcspn(field + 1, counted ? "'" : ">");

    if (counted)
        add_integer(as, length + 1, 4);
    bytes_add(&as->out, field + 1, length);
    add_integer(as, 0, counted ? 4 - length % 4 : 1);
    return field + length + 2;
}

static const char *add_field(assembler *as, const char *field)
{
    switch (*field) {
    case ' ':
        break;
    case '{':
        add_integer(as, 0, 4);
        as->payload = as->out.size;
        break;
    case '}':
        store(as, as->out.data + as->payload - 4, as->out.size - as->payload, 4);
        break;
    case '~':
        as->out.size -= 4;
        break;
    case '\'':
    case '<':
        return add_text(as, field);
    default:
        return add_number(as, field);
    }
    return field + 1;
}

bytes assemble(const char *fields, bool big_endian)
{
    assembler as = {.big_endian = big_endian};

    extend(&as.out, 0);
    while (*fields)
        fields = add_field(&as, fields);
    return as.out;
}

tld_status feed_in_steps(tld_parser *parser, const bytes *stream, size_t step)
{
    for (size_t at = 0; at < stream->size;) {
        size_t size = step < stream->size - at ? step : stream->size - at;

        /* A block of its own lets a sanitizer see a read past the piece, or a pointer kept. */
        char *piece = malloc(size);
        if (!piece)
            abort();
        memcpy(piece, stream->data + at, size);
        tld_status status = tld_parser_feed(parser, piece, size);
        free(piece);
        if (status != TLD_OK)
            return status;
        at += size;
    }
    return tld_parser_finish(parser);
}

void consume(tld_parser *parser, bytes stream)
{
    ASSERT_OK(feed_in_steps(parser, &stream, SIZE_MAX));
    tld_parser_free(parser);
    bytes_free(&stream);
}

void drain(tld_encoder *encoder, bytes *to)
{
    size_t size = 0;
    const uint8_t *data = tld_encoder_take(encoder, &size);

    bytes_add(to, data, size);
}
