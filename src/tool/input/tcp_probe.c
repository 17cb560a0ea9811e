#include "input/tcp_probe.h"

#include <stdlib.h>
#include <tldecode/parser.h>

#include "wire/cursor.h"
#include "wire/header.h"

/* Other binary protocols can pass for one sample, which is little more than a header. */
enum {
    CONVINCING_SAMPLES = 4
};

struct prefix_entry {
    uint64_t size;
    const char *cause; /* of a loss; NULL for data */
    int side;
};

struct probe {
    tld_parser *parser;
    size_t fed;
    uint8_t head[TLD_MAGIC_END];
    unsigned samples;
    bool convinced;
};

static tld_status add_entry(struct prefix *prefix, struct prefix_entry entry)
{
    prefix->sent[entry.side] += entry.cause ? 1 : (size_t)entry.size;
    return TLD_APPEND(prefix->entries, entry) ? TLD_OK : TLD_E_MEMORY;
}

tld_status prefix_add_data(struct prefix *prefix, int side, const uint8_t *bytes, size_t size)
{
    if (!tld_bytes_append(&prefix->bytes, bytes, size))
        return TLD_E_MEMORY;
    return add_entry(prefix, (struct prefix_entry){size, NULL, side});
}

tld_status prefix_add_loss(struct prefix *prefix, int side, uint64_t size, const char *cause)
{
    return add_entry(prefix, (struct prefix_entry){size, cause, side});
}

size_t prefix_cost(const struct prefix *prefix)
{
    return prefix->bytes.count + prefix->entries.count * sizeof(struct prefix_entry);
}

tld_status prefix_replay(const struct prefix *prefix, const struct reassembly_sink *const sinks[2])
{
    size_t at = 0;
    for (size_t i = 0; i < prefix->entries.count; i++) {
        const struct prefix_entry *entry = &prefix->entries.at[i];
        const struct reassembly_sink *sink = sinks[entry->side];
        if (sink && entry->cause)
            TLD_TRY(sink->lost(sink->user, entry->size, entry->cause));
        else if (sink)
            TLD_TRY(sink->data(sink->user, prefix->bytes.at + at, (size_t)entry->size));
        at += entry->cause ? 0 : (size_t)entry->size;
    }
    return TLD_OK;
}

static tld_status convince(struct probe *probe)
{
    probe->convinced = true;
    return TLD_STOP;
}

static tld_status on_message(void *user, const tld_message *message)
{
    (void)message;
    return convince(user);
}

static tld_status on_packet(void *user, const tld_packet *packet)
{
    struct probe *probe = user;
    probe->samples += packet->kind == TLD_PACKET_SAMPLE;
    const bool telling =
        packet->kind == TLD_PACKET_METADATA || probe->samples == CONVINCING_SAMPLES;
    return telling ? convince(probe) : TLD_OK;
}

static tld_status on_directory(void *user, const tld_directory *directory)
{
    (void)directory;
    return convince(user);
}

static bool is_metadata(const uint8_t head[TLD_MAGIC_END])
{
    const uint8_t *magic = head + TLD_HEADER_SIZE;
    return tld_load32(head, false) == 0 &&
           (tld_load32(magic, false) == TLD_MAGIC || tld_load32(magic, true) == TLD_MAGIC);
}

static tld_status probe_data(void *user, const uint8_t *bytes, size_t size)
{
    struct probe *probe = user;
    /* The magic is enough, and all that a short snap length may leave. */
    if (probe->fed < sizeof probe->head) {
        memcpy(probe->head + probe->fed, bytes, TLD_MIN(size, sizeof probe->head - probe->fed));
        if (is_metadata(probe->head))
            return convince(probe);
    }
    probe->fed += size;
    TLD_TRY(tld_parser_feed(probe->parser, bytes, size));
    return probe->fed < PREFIX_SEARCHED ? TLD_OK : TLD_STOP;
}

static tld_status probe_loss(void *user, uint64_t size, const char *cause)
{
    const struct probe *probe = user;
    return tld_parser_skip(probe->parser, size, cause);
}

static tld_status run_probe(struct probe *probe, const struct prefix *prefix, int side,
                            struct reassembly *waiting)
{
    TLD_TRY(tld_parser_on_packet(probe->parser, on_packet, probe));
    TLD_TRY(tld_parser_on_directory(probe->parser, on_directory, probe));
    TLD_TRY(tld_parser_on_message(probe->parser, on_message, probe));
    const struct reassembly_sink sink = {probe_data, probe_loss, probe};
    const struct reassembly_sink *sinks[2] = {NULL, NULL};
    sinks[side] = &sink;
    tld_status status = prefix_replay(prefix, sinks);
    if (status == TLD_OK && waiting)
        status = reassembly_preview(waiting, &sink);
    return probe->convinced ? status : tld_parser_finish(probe->parser);
}

tld_status prefix_probe(const struct prefix *prefix, int side, struct reassembly *waiting,
                        bool *is_application)
{
    *is_application = false;
    if (prefix->sent[side] == 0 && !(waiting && waiting->held.count))
        return TLD_OK;
    struct probe probe = {.parser = tld_parser_new()};
    const tld_status status =
        probe.parser ? run_probe(&probe, prefix, side, waiting) : TLD_E_MEMORY;
    tld_parser_free(probe.parser);
    *is_application = probe.convinced;
    return status == TLD_E_MEMORY ? status : TLD_OK;
}

void prefix_free(struct prefix *prefix)
{
    free(prefix->entries.at);
    free(prefix->bytes.at);
    *prefix = (struct prefix){0};
}
