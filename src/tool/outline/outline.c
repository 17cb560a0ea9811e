/* Writes an outline. */
#include "outline/outline.h"

#include <stdlib.h>

#include "base/escape.h"
#include "profile/store.h"

struct draft {
    const tld_profile *profile;
    tld_writer out;
    tld_bytes text;     /* each network's lines, and a NUL after them */
    uint32_t numbers[]; /* by layer; unlike its index, this does not count regions */
};

/* Whatever is not printable goes byte by byte, so that any name reads back exactly. */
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

static void number_layers(struct draft *draft, const tld_network *network)
{
    uint32_t count = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        if (!draft->profile->layers.at[network->layers[i]].is_region)
            draft->numbers[network->layers[i]] = ++count;
}

/* `*next` is the network's first connection that no earlier layer has taken. */
static void put_layer(struct draft *draft, const tld_network *network, tld_id id, size_t *next)
{
    tld_writer *out = &draft->out;
    const tld_layer *layer = &draft->profile->layers.at[id];
    tld_putf(out, "  %u ", (unsigned)draft->numbers[id]);
    put_quoted(out, layer->name);
    if (layer->backend) {
        tld_put(out, " on ");
        put_quoted(out, layer->backend);
    }
    const char *lead = " from ";
    for (; *next < network->connection_count && network->connections[*next].to <= id; ++*next) {
        const tld_connection *input = &network->connections[*next];
        if (input->to == id && draft->numbers[input->from]) {
            tld_putf(out, "%s%u", lead, (unsigned)draft->numbers[input->from]);
            lead = " ";
        }
    }
    tld_put_char(out, '\n');
}

static void draft_network(struct draft *draft, const tld_network *network)
{
    size_t next = 0;
    number_layers(draft, network);
    for (size_t i = 0; i < network->layer_count; i++)
        if (draft->numbers[network->layers[i]])
            put_layer(draft, network, network->layers[i], &next);
    tld_put_char(&draft->out, '\0');
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The order of loading can be a race between threads, so networks go in the order of their text. */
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

static tld_status keep(void *user, const void *data, size_t size)
{
    return tld_bytes_append(user, data, size) ? TLD_OK : TLD_E_MEMORY;
}

tld_status write_outline(tld_writer *out, const tld_profile *profile, const struct origin *origin)
{
    (void)origin;
    struct draft *draft = calloc(1, sizeof *draft + profile->layers.count * sizeof(uint32_t));
    if (!draft)
        return TLD_E_MEMORY;
    draft->profile = profile;
    tld_writer_init(&draft->out, keep, &draft->text);
    size_t count = 0;
    for (size_t id = 0; id < profile->networks.count; id++) {
        if (id != profile->region_group) {
            draft_network(draft, &profile->networks.at[id]);
            count++;
        }
    }
    tld_status status = tld_writer_flush(&draft->out);
    if (status == TLD_OK)
        status = put_sorted(out, (const char *)draft->text.at, count);
    free(draft->text.at);
    free(draft);
    return status;
}
