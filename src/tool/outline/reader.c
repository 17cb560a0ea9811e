/* Parses an outline. Any white space and line endings are accepted, since users edit the file. */
#include <stdlib.h>

#include "base/array.h"
#include "base/map.h"
#include "outline/outline.h"

/* A number after 'from'. It may name a later line, so layers are connected once all are read. */
struct input {
    uint64_t from; /* a key of `layers` */
    tld_id to;
    size_t line;
};

struct reader {
    const char *at;
    const char *end;
    size_t line;
    const char *cause;
    tld_profile *profile;
    tld_id network;
    tld_map layers; /* by network and number: the id plus one */
    TLD_ARRAY(struct input) inputs;
    tld_bytes name;
    tld_bytes backend;
};

static tld_status refuse(struct reader *reader, const char *cause)
{
    reader->cause = cause;
    return TLD_E_FORMAT;
}

static bool take(struct reader *reader, const char *text)
{
    const size_t size = strlen(text);
    if (size > (size_t)(reader->end - reader->at) || memcmp(reader->at, text, size) != 0)
        return false;
    reader->at += size;
    return true;
}

static void skip_spaces(struct reader *reader)
{
    while (take(reader, " ") || take(reader, "\t"))
        continue;
}

static bool take_token(struct reader *reader, const char *token)
{
    skip_spaces(reader);
    return take(reader, token);
}

static bool at_line_end(const struct reader *reader)
{
    return reader->at == reader->end || *reader->at == '\n' || *reader->at == '\r';
}

/* Skips spaces and a comment. Returns whether the line ends there. */
static bool line_is_done(struct reader *reader)
{
    if (take_token(reader, "#"))
        while (!at_line_end(reader))
            reader->at++;
    return at_line_end(reader);
}

/* Returns false at the end of the text. */
static bool skip_blank_lines(struct reader *reader)
{
    while (line_is_done(reader)) {
        if (!take(reader, "\r\n") && !take(reader, "\n") && !take(reader, "\r"))
            return false;
        reader->line++;
    }
    return true;
}

/* The value of the next character as a digit, or -1 if it is none in that base. */
static int take_digit(struct reader *reader, int base)
{
    for (int value = 0; value < base && reader->at < reader->end; value++) {
        if (*reader->at == "0123456789abcdef"[value] || *reader->at == "0123456789ABCDEF"[value]) {
            reader->at++;
            return value;
        }
    }
    return -1;
}

/* Returns 0 if there is no number, or it does not fit in 32 bits. */
static uint32_t take_number(struct reader *reader)
{
    uint64_t number = 0;
    skip_spaces(reader);
    for (int digit; number <= UINT32_MAX && (digit = take_digit(reader, 10)) >= 0;)
        number = number * 10 + (unsigned)digit;
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

/* Reads what follows a backslash. Returns the byte that it stands for, or 0 if it is invalid. */
static uint8_t take_escape(struct reader *reader)
{
    static const struct {
        const char *letter;
        uint8_t byte;
    } escapes[] = {{"\\", '\\'}, {"\"", '"'}, {"t", '\t'}, {"n", '\n'}, {"r", '\r'}};
    for (size_t i = 0; i < TLD_COUNT(escapes); i++)
        if (take(reader, escapes[i].letter))
            return escapes[i].byte;
    if (!take(reader, "x"))
        return 0;
    const int high = take_digit(reader, 16);
    const int low = take_digit(reader, 16);
    return high < 0 || low < 0 ? 0 : (uint8_t)(high * 16 + low);
}

static tld_status read_quoted(struct reader *reader, tld_bytes *text)
{
    if (!take_token(reader, "\""))
        return refuse(reader, "expected a name in double quotes");
    for (text->count = 0; !take(reader, "\"");) {
        if (at_line_end(reader))
            return refuse(reader, "a name lacks its closing quote");
        const uint8_t byte = take(reader, "\\") ? take_escape(reader) : (uint8_t)*reader->at++;
        if (!byte)
            return refuse(reader, "a name has a bad escape; use \\\\, \\\", \\t, \\n, \\r or "
                                  "\\x01 to \\xff");
        if (!TLD_APPEND(*text, byte))
            return TLD_E_MEMORY;
    }
    return TLD_APPEND(*text, 0) ? TLD_OK : TLD_E_MEMORY;
}

static uint64_t key_of(const struct reader *reader, uint32_t number)
{
    return (uint64_t)reader->network << 32 | number;
}

static tld_status read_inputs(struct reader *reader, tld_id layer)
{
    do {
        const uint32_t number = take_number(reader);
        if (!number)
            return refuse(reader, "expected the numbers of layers after 'from'");
        if (!TLD_APPEND(reader->inputs,
                        (struct input){key_of(reader, number), layer, reader->line}))
            return TLD_E_MEMORY;
    } while (!line_is_done(reader));
    return TLD_OK;
}

static tld_status read_layer(struct reader *reader)
{
    const uint32_t number = take_number(reader);
    if (!number)
        return refuse(reader, "expected 'network', or a layer's number");
    if (reader->network == TLD_NONE)
        return refuse(reader, "a layer comes before any 'network' line");
    if (tld_map_get(&reader->layers, key_of(reader, number)))
        return refuse(reader, "another layer of this network has the same number");
    TLD_TRY(read_quoted(reader, &reader->name));
    const bool has_backend = take_token(reader, "on");
    if (has_backend)
        TLD_TRY(read_quoted(reader, &reader->backend));

    tld_id layer;
    TLD_TRY(tld_profile_add_layer(reader->profile, reader->network, (const char *)reader->name.at,
                                  has_backend ? (const char *)reader->backend.at : NULL, &layer));
    if (!tld_map_put(&reader->layers, key_of(reader, number), layer + 1))
        return TLD_E_MEMORY;
    return take_token(reader, "from") ? read_inputs(reader, layer) : TLD_OK;
}

static tld_status read_version(struct reader *reader)
{
    if (!skip_blank_lines(reader))
        return refuse(reader, "the outline is empty; make one with 'export -f outline'");
    const uint32_t version = take(reader, OUTLINE_SIGNATURE) ? take_number(reader) : 0;
    if (!version)
        return refuse(reader, "this is not an outline; make one with 'export -f outline'");
    if (version > OUTLINE_VERSION)
        return refuse(reader, "the outline is of a newer version; upgrade tldecode");
    return TLD_OK;
}

static tld_status read_statement(struct reader *reader)
{
    if (take(reader, "network"))
        return tld_profile_add_network(reader->profile, &reader->network);
    if (take(reader, "<<<<<<<"))
        return refuse(reader, "the outline has an unresolved merge conflict");
    return read_layer(reader);
}

static tld_status connect_layers(struct reader *reader)
{
    for (size_t i = 0; i < reader->inputs.count; i++) {
        const struct input *input = &reader->inputs.at[i];
        const uint32_t found = tld_map_get(&reader->layers, input->from);
        reader->line = input->line;
        if (!found)
            return refuse(reader, "'from' has a number that no layer of this network has");
        TLD_TRY(tld_profile_connect(reader->profile, found - 1, input->to));
    }
    return TLD_OK;
}

static tld_status read_all(struct reader *reader)
{
    TLD_TRY(read_version(reader));
    while (line_is_done(reader)) {
        if (!skip_blank_lines(reader)) {
            TLD_TRY(connect_layers(reader));
            return tld_profile_finish(reader->profile, 0);
        }
        TLD_TRY(read_statement(reader));
    }
    return refuse(reader, "unexpected text at the end of the line");
}

tld_status read_outline(const char *text, size_t size, tld_profile *profile,
                        struct outline_error *error)
{
    struct reader reader = {
        .at = size ? text : "", .line = 1, .profile = profile, .network = TLD_NONE};
    reader.end = reader.at + size;
    const tld_status status = read_all(&reader);
    *error = (struct outline_error){reader.line, reader.cause};
    tld_map_free(&reader.layers);
    free(reader.inputs.at);
    free(reader.name.at);
    free(reader.backend.at);
    return status;
}
