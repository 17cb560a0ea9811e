#include "export/dump_line.h"

#include <math.h>
#include <stdio.h>

#include "base/escape.h"

enum {
    OFFSET_WIDTH = 8,
    RECORD_INDENT = 15
};

void line_end(struct line *line)
{
    if (line->open)
        tld_put(line->out, line->json ? "}\n" : "\n");
    line->open = false;
}

TLD_INLINE void start(struct line *line, unsigned stream, uint64_t offset)
{
    tld_writer *out = line->out;
    line_end(line);
    if (line->json) {
        tld_put(out, "{\"stream\":");
        tld_put_number(out, stream);
        tld_put(out, ",\"offset\":");
        tld_put_number(out, offset);
    } else {
        tld_put_number(out, stream);
        tld_put_repeated(out, ' ',
                         1 + OFFSET_WIDTH - TLD_MIN(tld_count_digits(offset), OFFSET_WIDTH));
        tld_put_number(out, offset);
    }
    line->open = true;
    line->first = false;
}

static void start_in_style(struct line *line, unsigned stream, uint64_t offset)
{
    line_end(line);
    line_style(line, STYLE_FAINT);
    start(line, stream, offset);
    line_style(line, STYLE_PLAIN);
}

static void put_direction(struct line *line, bool from_recorder)
{
    if (line->json)
        line_text(line, "direction", from_recorder ? "recorder" : "application");
    else
        tld_put(line->out, from_recorder ? " < " : " > ");
}

static void put_in_style(const struct line *line, const char *text, const char *style)
{
    line_style(line, style);
    tld_put(line->out, text);
    line_style(line, STYLE_PLAIN);
}

void line_start_packet(struct line *line, unsigned stream, uint64_t offset, const char *kind,
                       bool from_recorder)
{
    start_in_style(line, stream, offset);
    if (line->json)
        line_text(line, "packet", kind);
    put_direction(line, from_recorder);
    if (!line->json)
        put_in_style(line, kind, from_recorder ? STYLE_COMMAND : STYLE_PACKET);
}

void line_start_skipped(struct line *line, unsigned stream, uint64_t offset, const char *rule,
                        bool from_recorder)
{
    start_in_style(line, stream, offset);
    if (line->json)
        line_text(line, "skipped", rule);
    put_direction(line, from_recorder);
    if (line->json)
        return;
    put_in_style(line, "skipped", STYLE_DAMAGE);
    line_text(line, "rule", rule);
}

static void put_key(struct line *line, const char *key)
{
    tld_writer *out = line->out;
    if (!line->first)
        tld_put_char(out, line->json || !key ? ',' : ' ');
    line->first = false;
    if (!key)
        return;
    tld_put(out, line->json ? "\"" : "");
    tld_put(out, key);
    tld_put(out, line->json ? "\":" : "=");
}

TLD_INLINE void put_guid(const struct line *line, uint64_t value)
{
    char *at = tld_writer_room(line->out, TLD_NUMBER_SIZE + 2);
    *at = '"';
    at = tld_format_number(at + line->json, value);
    *at = '"';
    line->out->at = at + line->json;
}

static void put_real(const struct line *line, double value, int figures)
{
    if (isfinite(value) || !line->json)
        tld_putf(line->out, "%.*g", figures, value);
    else
        tld_put(line->out, "null");
}

void line_number(struct line *line, const char *key, uint64_t value)
{
    put_key(line, key);
    tld_put_number(line->out, value);
}

void line_guid(struct line *line, const char *key, uint64_t value)
{
    put_key(line, key);
    put_guid(line, value);
}

void line_real(struct line *line, const char *key, double value)
{
    put_key(line, key);
    put_real(line, value, 15);
}

void line_text(struct line *line, const char *key, const char *text)
{
    if (!text && !line->json)
        return;
    put_key(line, key);
    line_style(line, STYLE_TEXT);
    tld_put_json_text(line->out, text);
    line_style(line, STYLE_PLAIN);
}

static void open_bracket(struct line *line, const char *key, char bracket)
{
    put_key(line, key);
    tld_put_char(line->out, bracket);
    line->first = true;
}

static void close_bracket(struct line *line, char bracket)
{
    tld_put_char(line->out, bracket);
    line->first = false;
}

void line_start_list(struct line *line, const char *key)
{
    open_bracket(line, key, '[');
}

void line_end_list(struct line *line)
{
    close_bracket(line, ']');
}

void line_start_item(struct line *line)
{
    open_bracket(line, NULL, '{');
}

void line_start_record(struct line *line)
{
    if (!line->json) {
        tld_put_char(line->out, '\n');
        tld_put_repeated(line->out, ' ', RECORD_INDENT);
        line->first = true;
    }
    line_start_item(line);
}

void line_end_item(struct line *line)
{
    close_bracket(line, '}');
}

static void put_new_name(struct line *line, struct known_name *known, const char *name)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const size_t length = strlen(name);
    if (length + sizeof "\"\"" <= sizeof known->text && strspn(name, plain) == length) {
        known->name = name;
        known->length =
            (size_t)snprintf(known->text, sizeof known->text, line->json ? "\"%s\"" : "%s", name);
        tld_put_bytes(line->out, known->text, known->length);
    } else {
        tld_put_json(line->out, name, length);
    }
}

TLD_INLINE struct known_name *known_slot(struct line *line, const char *name)
{
    return &line->known[(uintptr_t)name % KNOWN_NAMES];
}

TLD_INLINE void put_name(struct line *line, const char *name)
{
    struct known_name *known = known_slot(line, name);
    if (known->name != name) {
        put_new_name(line, known, name);
        return;
    }
    memcpy(tld_writer_room(line->out, sizeof known->text), known->text, sizeof known->text);
    line->out->at += known->length;
}

TLD_INLINE void put_argument(struct line *line, const tld_argument *argument)
{
    switch (argument->type) {
    case 'p':
        put_guid(line, argument->number);
        break;
    case 's':
        line_style(line, STYLE_TEXT);
        tld_put_json(line->out, argument->text, argument->length);
        line_style(line, STYLE_PLAIN);
        break;
    case 'i':
    case 'l':
        tld_putf(line->out, "%lld", (long long)argument->integer);
        break;
    case 'F':
        put_real(line, argument->real, 9);
        break;
    default:
        tld_put_number(line->out, argument->number);
    }
}

void line_name(struct line *line, const char *name)
{
    put_name(line, name);
}

void line_argument(struct line *line, const char *key, const tld_argument *argument)
{
    put_key(line, key);
    put_argument(line, argument);
}

/* The usual argument, a known name and a whole number, goes out in one piece. */
TLD_INLINE bool put_plain_argument(struct line *line, const tld_argument *argument, bool separated)
{
    const struct known_name *known = known_slot(line, argument->name);
    const char type = argument->type;
    if (known->name != argument->name || type == 's' || type == 'i' || type == 'l' || type == 'F')
        return false;
    const bool json = line->json;
    const bool quoted = json && type == 'p';
    char *at = tld_writer_room(line->out, sizeof known->text + 2 * TLD_NUMBER_SIZE);
    *at = json ? ',' : ' ';
    memcpy(at + separated, known->text, sizeof known->text);
    at += separated + known->length;
    *at++ = json ? ':' : '=';
    *at = '"';
    at = tld_format_counted(at + quoted, argument->number, tld_count_digits(argument->number));
    *at = '"';
    line->out->at = at + quoted;
    return true;
}

/* Inlined with a constant `styled`, so that the fast path pays nothing for colour. */
TLD_INLINE void put_message(struct line *line, const struct stream *stream,
                            const tld_message *message, bool styled)
{
    tld_writer *out = line->out;
    const bool json = line->json;
    if (line->stream != stream)
        memset(line->known, 0, sizeof line->known);
    line->stream = stream;
    if (styled)
        start_in_style(line, stream->number, tld_parser_offset(stream->parser));
    else
        start(line, stream->number, tld_parser_offset(stream->parser));
    if (json)
        tld_put(out, ",\"message\":");
    else
        tld_put(out, "     ");
    if (styled)
        line_style(line, STYLE_MESSAGE);
    put_name(line, message->declaration->name);
    if (styled)
        line_style(line, STYLE_PLAIN);
    if (json)
        tld_put(out, ",\"args\":{");
    for (size_t i = 0; i < message->argument_count; i++) {
        if (put_plain_argument(line, &message->arguments[i], i > 0 || !json))
            continue;
        if (i > 0 || !json)
            tld_put_char(out, json ? ',' : ' ');
        put_name(line, message->arguments[i].name);
        tld_put_char(out, json ? ':' : '=');
        put_argument(line, &message->arguments[i]);
    }
}

void line_start_message(struct line *line, const struct stream *stream, const tld_message *message)
{
    put_message(line, stream, message, true);
    if (line->json)
        tld_put_char(line->out, '}');
}

void line_message(struct line *line, const struct stream *stream, const tld_message *message)
{
    put_message(line, stream, message, false);
    if (line->json)
        tld_put(line->out, "}}");
    tld_put_char(line->out, '\n');
    line->open = false;
}
