#include "input/tcp_probe.h"

#include <stdlib.h>
#include <tldecode/parser.h>

#include "wire/cursor.h"
#include "wire/header.h"

/* A counter sample is little more than a header, so one alone could be another protocol. */
enum {
    SAMPLES_NEEDED = 4
};

struct probe {
    tld_parser *parser;
    size_t fed;
    uint8_t head[TLD_MAGIC_END];
    unsigned samples;
    bool recognized;
};

tld_status backlog_add(struct backlog *backlog, struct backlog_entry entry, const uint8_t *bytes)
{
    if (!entry.cause && !tld_bytes_append(&backlog->bytes, bytes, (size_t)entry.size))
        return TLD_E_MEMORY;
    backlog->sent[entry.side] += entry.cause ? 1 : (size_t)entry.size;
    return TLD_APPEND(backlog->entries, entry) ? TLD_OK : TLD_E_MEMORY;
}

size_t backlog_cost(const struct backlog *backlog)
{
    return backlog->bytes.count + backlog->entries.count * sizeof(struct backlog_entry);
}

tld_status backlog_replay(const struct backlog *backlog,
                          const struct reassembly_sink *const sinks[2])
{
    size_t at = 0;
    for (size_t i = 0; i < backlog->entries.count; i++) {
        const struct backlog_entry *entry = &backlog->entries.at[i];
        const struct reassembly_sink *sink = sinks[entry->side];
        if (sink && entry->cause)
            TLD_TRY(sink->lost(sink->user, entry->size, entry->cause));
        else if (sink)
            TLD_TRY(sink->data(sink->user, backlog->bytes.at + at, (size_t)entry->size));
        at += entry->cause ? 0 : (size_t)entry->size;
    }
    return TLD_OK;
}

static tld_status recognize(struct probe *probe)
{
    probe->recognized = true;
    return TLD_STOP;
}

static tld_status on_message(void *user, const tld_message *message)
{
    (void)message;
    return recognize(user);
}

static tld_status on_packet(void *user, const tld_packet *packet)
{
    struct probe *probe = user;
    probe->samples += packet->kind == TLD_PACKET_SAMPLE;
    const bool conclusive = packet->kind == TLD_PACKET_METADATA || probe->samples == SAMPLES_NEEDED;
    return conclusive ? recognize(probe) : TLD_OK;
}

static tld_status on_directory(void *user, const tld_directory *directory)
{
    (void)directory;
    return recognize(user);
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
    /* Accept the magic number alone, since a short snap length may cut off the rest. */
    if (probe->fed < sizeof probe->head) {
        memcpy(probe->head + probe->fed, bytes, TLD_MIN(size, sizeof probe->head - probe->fed));
        if (is_metadata(probe->head))
            return recognize(probe);
    }
    probe->fed += size;
    TLD_TRY(tld_parser_feed(probe->parser, bytes, size));
    return probe->fed < PROBE_LIMIT ? TLD_OK : TLD_STOP;
}

static tld_status probe_loss(void *user, uint64_t size, const char *cause)
{
    const struct probe *probe = user;
    return tld_parser_skip(probe->parser, size, cause);
}

static tld_status run_probe(struct probe *probe, const struct backlog *backlog, int side,
                            struct reassembly *waiting)
{
    TLD_TRY(tld_parser_on_packet(probe->parser, on_packet, probe));
    TLD_TRY(tld_parser_on_directory(probe->parser, on_directory, probe));
    TLD_TRY(tld_parser_on_message(probe->parser, on_message, probe));
    const struct reassembly_sink sink = {probe_data, probe_loss, probe};
    const struct reassembly_sink *sinks[2] = {NULL, NULL};
    sinks[side] = &sink;
    tld_status status = backlog_replay(backlog, sinks);
    if (status == TLD_OK && waiting)
        status = reassembly_preview(waiting, &sink);
    return probe->recognized ? status : tld_parser_finish(probe->parser);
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
    *is_application = probe.recognized;
    return status == TLD_E_MEMORY ? status : TLD_OK;
}

void backlog_free(struct backlog *backlog)
{
    free(backlog->entries.at);
    free(backlog->bytes.at);
    *backlog = (struct backlog){0};
}
