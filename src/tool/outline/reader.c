/* Parses an outline. Any white space and line endings are accepted, since users edit the file. */
#include <ctype.h>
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
    size_t line;
    const char *cause;
    tld_profile *profile;
    tld_id network;
    tld_map layers; /* by network and number: the id plus one */
    TLD_ARRAY(struct input) inputs;
    char *names; /* room for one line's, with their escapes undone */
};

static tld_status refuse(struct reader *reader, const char *cause)
{
    reader->cause = cause;
    return E_REFUSED;
}

static bool take(struct reader *reader, const char *text)
{
    const size_t size = strlen(text);
    if (strncmp(reader->at, text, size) != 0)
        return false;
    reader->at += size;
    return true;
}

static void skip_spaces(struct reader *reader)
{
    reader->at += strspn(reader->at, " \t");
}

static bool take_token(struct reader *reader, const char *token)
{
    skip_spaces(reader);
    return take(reader, token);
}

static bool at_line_end(const struct reader *reader)
{
    return *reader->at == '\0' || *reader->at == '\n' || *reader->at == '\r';
}

/* Skips spaces and a comment. Returns whether the line ends there. */
static bool line_is_done(struct reader *reader)
{
    if (take_token(reader, "#"))
        reader->at += strcspn(reader->at, "\r\n");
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

/* Returns 0 if there is no number, or it does not fit in 32 bits. */
static uint32_t take_number(struct reader *reader)
{
    char *end;
    skip_spaces(reader);
    if (!isdigit((unsigned char)*reader->at))
        return 0;
    const unsigned long long number = strtoull(reader->at, &end, 10);
    reader->at = end;
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

/* Reads what follows a backslash. Returns the byte that it stands for, or 0 if it is invalid. */
static char take_escape(struct reader *reader)
{
    static const char letters[] = "\\\"tnr";
    static const char bytes[] = "\\\"\t\n\r";
    const char *at = reader->at;
    if (at[0] == 'x' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
        reader->at += 3;
        return (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
    }
    return bytes[strchrnul(letters, *reader->at++) - letters];
}

static tld_status read_quoted(struct reader *reader, char *out)
{
    if (!take_token(reader, "\""))
        return refuse(reader, "expected a name in double quotes");
    for (; !take(reader, "\""); out++) {
        if (at_line_end(reader))
            return refuse(reader, "a name lacks its closing quote");
        *out = *reader->at++;
        if (*out == '\\' && !(*out = take_escape(reader)))
            return refuse(reader, "a name has a bad escape; use \\\\, \\\", \\t, \\n, \\r or "
                                  "\\x01 to \\xff");
    }
    *out = '\0';
    return TLD_OK;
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
    char *name = reader->names;
    TLD_TRY(read_quoted(reader, name));
    char *backend = take_token(reader, "on") ? name + strlen(name) + 1 : NULL;
    if (backend)
        TLD_TRY(read_quoted(reader, backend));

    tld_id layer;
    TLD_TRY(tld_profile_add_layer(reader->profile, reader->network, name, backend, &layer));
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

tld_status read_outline(const char *path, const char *text, tld_profile *profile,
                        struct error *error)
{
    struct reader reader = {.at = text, .line = 1, .profile = profile, .network = TLD_NONE};
    reader.names = malloc(strlen(text) + 1);
    const tld_status status = reader.names ? read_all(&reader) : TLD_E_MEMORY;
    if (status == E_REFUSED)
        (void)error_set(error, "%s:%zu: %s", path, reader.line, reader.cause);
    tld_map_free(&reader.layers);
    free(reader.inputs.at);
    free(reader.names);
    return status;
}
