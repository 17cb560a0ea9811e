/* Writes an outline. */
#include "outline/outline.h"

#include <stdlib.h>

#include "base/escape.h"
#include "profile/store.h"

/* Networks are rendered to memory first, so that they can be sorted by their text. */
struct buffer {
    const tld_profile *profile;
    tld_writer out;
    tld_bytes text;     /* each network's lines, and a NUL after them */
    uint32_t numbers[]; /* each layer's number in the outline, by id; 0 for a region */
};

/* Escapes each byte that is not printable, so that any name reads back exactly. */
static void put_quoted(tld_writer *out, const char *text)
{
    tld_put_char(out, '"');
    for (const char *end = text + strlen(text); text < end;) {
        const tld_character character = tld_next_character(text, end);
        if (*text == '"' || *text == '\\')
            tld_put_char(out, '\\');
        if (character.size > 1 && tld_is_control(character.code))
            for (unsigned i = 0; i < character.size; i++)
                tld_putf(out, "\\x%02x", (unsigned char)text[i]);
        else
            tld_put_visible(out, text, character.size);
        text += character.size;
    }
    tld_put_char(out, '"');
}

/* Connections are sorted by target, and `*next` is the first that has not been written yet. */
static void put_layer(struct buffer *buffer, const tld_network *network, tld_id id, size_t *next)
{
    tld_writer *out = &buffer->out;
    const tld_layer *layer = &buffer->profile->layers.at[id];
    tld_putf(out, "  %u ", (unsigned)buffer->numbers[id]);
    put_quoted(out, layer->name);
    if (layer->backend) {
        tld_put(out, " on ");
        put_quoted(out, layer->backend);
    }
    const char *separator = " from ";
    for (; *next < network->connection_count && network->connections[*next].to <= id; ++*next) {
        const tld_connection *input = &network->connections[*next];
        if (input->to == id && buffer->numbers[input->from]) {
            tld_putf(out, "%s%u", separator, (unsigned)buffer->numbers[input->from]);
            separator = " ";
        }
    }
    tld_put_char(out, '\n');
}

static void render_network(struct buffer *buffer, const tld_network *network)
{
    uint32_t count = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        if (!buffer->profile->layers.at[network->layers[i]].is_region)
            buffer->numbers[network->layers[i]] = ++count;
    size_t next = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        if (buffer->numbers[network->layers[i]])
            put_layer(buffer, network, network->layers[i], &next);
    tld_put_char(&buffer->out, '\0');
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Threads may load networks in any order. Sorting gives every rerun the same outline. */
static tld_status put_sorted(tld_writer *out, const char *text, size_t count)
{
    const char **networks = (const char **)calloc(count + 1, sizeof *networks);
    if (!networks)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1)
        networks[i] = text;
    qsort((void *)networks, count, sizeof *networks, compare_texts);
    tld_putf(out, OUTLINE_SIGNATURE " %d\n", OUTLINE_VERSION);
    for (size_t i = 0; i < count; i++) {
        tld_put(out, "\nnetwork\n");
        tld_put(out, networks[i]);
    }
    free((void *)networks);
    return out->status;
}

static tld_status append(void *user, const void *data, size_t size)
{
    return tld_bytes_append(user, data, size) ? TLD_OK : TLD_E_MEMORY;
}

tld_status write_outline(tld_writer *out, const tld_profile *profile)
{
    struct buffer *buffer = calloc(1, sizeof *buffer + profile->layers.count * sizeof(uint32_t));
    if (!buffer)
        return TLD_E_MEMORY;
    buffer->profile = profile;
    tld_writer_init(&buffer->out, append, &buffer->text);
    size_t count = 0;
    for (size_t id = 0; id < profile->networks.count; id++) {
        if (id != profile->region_group) {
            render_network(buffer, &profile->networks.at[id]);
            count++;
        }
    }
    tld_status status = tld_writer_flush(&buffer->out);
    if (status == TLD_OK)
        status = put_sorted(out, (const char *)buffer->text.at, count);
    free(buffer->text.at);
    free(buffer);
    return status;
}
