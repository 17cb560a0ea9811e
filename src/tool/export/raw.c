#include "export/raw.h"

static tld_status take_bytes(void *user, const tld_chunk *chunk)
{
    struct raw *raw = user;
    if (!raw->recognised)
        return tld_bytes_append(&raw->preamble, chunk->data, chunk->size) ? TLD_OK : TLD_E_MEMORY;
    tld_put_bytes(raw->out, chunk->data, chunk->size);
    return TLD_OK;
}

void raw_release_preamble(struct raw *raw)
{
    if (!raw->recognised && raw->preamble.count > 0)
        tld_put_bytes(raw->out, raw->preamble.at, raw->preamble.count);
    raw->recognised = true;
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    (void)packet;
    raw_release_preamble(user);
    return TLD_OK;
}

tld_status raw_attach(void *raw, struct run *run)
{
    TLD_TRY(tld_parser_on_packet(run->stream.parser, take_packet, raw));
    return tld_parser_on_bytes(run->stream.parser, take_bytes, raw);
}
