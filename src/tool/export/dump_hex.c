#include "export/dump_hex.h"

#include <inttypes.h>

enum {
    OFFSET_END = 10, /* the column at which an entry's offset ends */
    INDENT = 7,
    FIELD_ROW = 8, /* bytes in a row, beside a value */
    BARE_ROW = 16, /* and beside their own characters */
    BYTE_WIDTH = 3
};

static void put_byte(tld_writer *out, uint8_t byte)
{
    static const char digits[] = "0123456789abcdef";
    tld_put_bytes(out, (char[]){digits[byte >> 4], digits[byte & 0xF]}, 2);
}

static void put_json_bytes(struct line *line, uint64_t size, const uint8_t *bytes, size_t shown)
{
    line_number(line, "size", size);
    tld_put(line->out, ",\"hex\":\"");
    for (size_t i = 0; i < shown; i++)
        put_byte(line->out, bytes[i]);
    tld_put_char(line->out, '"');
}

static void start_row(const struct line *line, uint64_t offset, size_t indent)
{
    tld_put_char(line->out, '\n');
    tld_put_repeated(line->out, ' ',
                     OFFSET_END - TLD_MIN(tld_count_digits(offset), OFFSET_END - 2));
    line_style(line, STYLE_FAINT);
    tld_put_number(line->out, offset);
    line_style(line, STYLE_PLAIN);
    tld_put_repeated(line->out, ' ', indent);
}

static void put_row(const struct line *line, const uint8_t *bytes, size_t count, const char *style)
{
    line_style(line, style);
    for (size_t i = 0; i < count; i++) {
        tld_put_repeated(line->out, ' ', i > 0);
        put_byte(line->out, bytes[i]);
    }
    line_style(line, STYLE_PLAIN);
}

/* Fills up a row of `count` bytes, and leaves a gap after it. */
static void pad_row(const struct line *line, size_t count, size_t full)
{
    tld_put_repeated(line->out, ' ', (full - count) * BYTE_WIDTH + 2);
}

static void put_omitted(const struct line *line, uint64_t offset, uint64_t size, size_t indent)
{
    if (size <= MOST_SHOWN)
        return;
    start_row(line, offset + MOST_SHOWN, indent);
    tld_putf(line->out, "and %" PRIu64 " more", size - MOST_SHOWN);
}

static size_t shown_of(const struct field *field)
{
    return field->value.type == FIELD_BYTES ? TLD_MIN(field->size, MOST_SHOWN) : field->size;
}

/* In JSON `key` is the value's; in text it is NULL, and the value follows the field's name. */
static void put_value(struct line *line, const char *key, const tld_argument *value)
{
    line->first = !key;
    if (value->type == FIELD_DOUBLE) {
        double real;
        memcpy(&real, &value->number, sizeof real);
        line_real(line, key, real);
    } else if (value->type == FIELD_WORD && !line->json) {
        tld_putf(line->out, "0x%08" PRIX64, value->number);
    } else {
        line_argument(line, key, value);
    }
}

static void put_json_field(struct line *line, const struct field *field, uint64_t offset)
{
    line_start_item(line);
    line_number(line, "offset", offset);
    put_json_bytes(line, field->size, field->bytes, shown_of(field));
    line_text(line, "name", field->value.name);
    if (field->value.type != FIELD_BYTES)
        put_value(line, "value", &field->value);
    line_end_item(line);
}

static void put_text_field(struct line *line, const struct field *field, uint64_t offset)
{
    const size_t shown = shown_of(field);
    for (size_t at = 0; at < shown; at += FIELD_ROW) {
        const size_t count = TLD_MIN(shown - at, FIELD_ROW);
        start_row(line, offset + at, INDENT);
        put_row(line, field->bytes + at, count, STYLE_BYTES);
        if (at > 0)
            continue;
        pad_row(line, count, FIELD_ROW);
        line_name(line, field->value.name);
        if (field->value.type == FIELD_BYTES)
            continue;
        tld_put_char(line->out, '=');
        put_value(line, NULL, &field->value);
    }
    if (shown < field->size)
        put_omitted(line, offset, field->size, INDENT);
}

void hex_fields(struct line *line, const struct fields *fields)
{
    if (line->json)
        line_start_list(line, "fields");
    for (size_t i = 0; i < fields->list.count; i++) {
        const struct field *field = &fields->list.at[i];
        const uint64_t offset = fields->offset + (uint64_t)(field->bytes - fields->start);
        (line->json ? put_json_field : put_text_field)(line, field, offset);
    }
    if (line->json)
        line_end_list(line);
}

void hex_skipped(struct line *line, uint64_t offset, const uint8_t *bytes, uint64_t size)
{
    enum {
        BARE_INDENT = 5
    };
    const size_t shown = (size_t)TLD_MIN(size, MOST_SHOWN);
    if (line->json) {
        put_json_bytes(line, size, bytes, shown);
        return;
    }
    line_number(line, "size", size);
    for (size_t at = 0; at < shown; at += BARE_ROW) {
        const size_t count = TLD_MIN(shown - at, BARE_ROW);
        start_row(line, offset + at, BARE_INDENT);
        put_row(line, bytes + at, count, STYLE_DAMAGE);
        pad_row(line, count, BARE_ROW);
        for (const uint8_t *byte = bytes + at; byte < bytes + at + count; byte++)
            tld_put_char(line->out, (char)(*byte >= ' ' && *byte <= '~' ? *byte : '.'));
    }
    put_omitted(line, offset, size, BARE_INDENT);
}
