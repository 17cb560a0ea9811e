#include "input/pcap/probe.h"

#include <stdlib.h>
#include <tldecode/parser.h>

#include "wire/cursor.h"
#include "wire/header.h"

/* A counter sample is little more than a header, so one alone could be another protocol. */
enum {
    SAMPLES_NEEDED = 4
};

struct backlog_entry {
    uint64_t size;
    const char *cause; /* as in a struct stretch */
    int side;
};

/* Its callbacks return TLD_STOP once they know the protocol. */
struct probe {
    tld_parser *parser;
    size_t fed;
    uint8_t head[TLD_MAGIC_END];
    unsigned samples;
};

tld_status backlog_add(struct backlog *backlog, int side, struct stretch stretch)
{
    const size_t size = stretch.cause ? 0 : (size_t)stretch.size;
    if ((size && !tld_bytes_append(&backlog->bytes, stretch.bytes, size)) ||
        !TLD_APPEND(backlog->entries, (struct backlog_entry){stretch.size, stretch.cause, side}))
        return TLD_E_MEMORY;
    backlog->sent[side] += stretch.cause ? 1 : size;
    backlog->cost += size + sizeof(struct backlog_entry);
    return TLD_OK;
}

tld_status backlog_replay(const struct backlog *backlog, const struct reassembly_sink sinks[2])
{
    const uint8_t *bytes = backlog->bytes.at;
    for (size_t i = 0; i < backlog->entries.count; i++) {
        const struct backlog_entry *entry = &backlog->entries.at[i];
        const struct reassembly_sink *sink = &sinks[entry->side];
        if (sink->take)
            TLD_TRY(sink->take(sink->user, (struct stretch){bytes, entry->size, entry->cause}));
        if (!entry->cause)
            bytes += entry->size;
    }
    return TLD_OK;
}

static tld_status on_message(void *user, const tld_message *message)
{
    (void)user;
    (void)message;
    return TLD_STOP;
}

static tld_status on_packet(void *user, const tld_packet *packet)
{
    struct probe *probe = user;
    probe->samples += packet->kind == TLD_PACKET_SAMPLE;
    const bool conclusive = packet->kind == TLD_PACKET_METADATA || probe->samples == SAMPLES_NEEDED;
    return conclusive ? TLD_STOP : TLD_OK;
}

static tld_status on_directory(void *user, const tld_directory *directory)
{
    (void)user;
    (void)directory;
    return TLD_STOP;
}

static bool is_metadata(const uint8_t head[TLD_MAGIC_END])
{
    const uint8_t *magic = head + TLD_HEADER_SIZE;
    return tld_load32(head, false) == 0 &&
           (tld_load32(magic, false) == TLD_MAGIC || tld_load32(magic, true) == TLD_MAGIC);
}

static tld_status feed(void *user, struct stretch stretch)
{
    struct probe *probe = user;
    if (stretch.cause)
        return tld_parser_skip(probe->parser, stretch.size, stretch.cause);
    const size_t size = (size_t)stretch.size;
    /* Accept the magic number alone, since a short snap length may cut off the rest. */
    if (probe->fed < sizeof probe->head) {
        memcpy(probe->head + probe->fed, stretch.bytes,
               TLD_MIN(size, sizeof probe->head - probe->fed));
        if (is_metadata(probe->head))
            return TLD_STOP;
    }
    probe->fed += size;
    TLD_TRY(tld_parser_feed(probe->parser, stretch.bytes, size));
    return probe->fed < PROBE_LIMIT ? TLD_OK : TLD_E_LIMIT;
}

static tld_status run_probe(struct probe *probe, const struct backlog *backlog, int side,
                            struct reassembly *waiting)
{
    TLD_TRY(tld_parser_on_packet(probe->parser, on_packet, probe));
    TLD_TRY(tld_parser_on_directory(probe->parser, on_directory, probe));
    TLD_TRY(tld_parser_on_message(probe->parser, on_message, probe));
    struct reassembly_sink sinks[2] = {{0}};
    sinks[side] = (struct reassembly_sink){feed, probe};
    tld_status status = backlog_replay(backlog, sinks);
    if (status == TLD_OK && waiting)
        status = reassembly_preview(waiting, &sinks[side]);
    return status == TLD_STOP ? status : tld_parser_finish(probe->parser);
}

tld_status backlog_probe(const struct backlog *backlog, int side, struct reassembly *waiting,
                         bool *is_application)
{
    *is_application = false;
    if (backlog->sent[side] == 0 && !(waiting && waiting->held.count))
        return TLD_OK;
    struct probe probe = {.parser = tld_parser_new()};
    const tld_status status =
        probe.parser ? run_probe(&probe, backlog, side, waiting) : TLD_E_MEMORY;
    tld_parser_free(probe.parser);
    *is_application = status == TLD_STOP;
    return status == TLD_E_MEMORY ? status : TLD_OK;
}

void backlog_free(struct backlog *backlog)
{
    free(backlog->entries.at);
    free(backlog->bytes.at);
    *backlog = (struct backlog){0};
}
