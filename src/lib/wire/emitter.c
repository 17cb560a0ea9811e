#include "wire/emitter.h"

#include <tldecode/parser.h>

void tld_encoder_fail(tld_encoder *encoder, tld_status status)
{
    if (encoder->status == TLD_OK)
        encoder->status = status;
}

void tld_write_bytes(tld_encoder *encoder, const void *data, size_t size)
{
    if (size > TLD_MAX_PACKET)
        tld_encoder_fail(encoder, TLD_E_LIMIT);
    else if (!tld_bytes_append(&encoder->out, data, size))
        tld_encoder_fail(encoder, TLD_E_MEMORY);
}

void tld_write_integer(tld_encoder *encoder, uint64_t value, unsigned width)
{
    tld_bytes *out = &encoder->out;
    if (width < sizeof value && value >> (8 * width) != 0) {
        tld_encoder_fail(encoder, TLD_E_INVALID);
    } else if (!TLD_RESERVE(*out, out->count + sizeof value)) {
        tld_encoder_fail(encoder, TLD_E_MEMORY);
    } else {
        tld_store(out->at + out->count, value, width, encoder->big_endian);
        out->count += width;
    }
}

void tld_write_string(tld_encoder *encoder, const char *text, size_t length)
{
    static const char zeros[4];
    tld_write32(encoder, length + 1);
    tld_write_bytes(encoder, text, length);
    tld_write_bytes(encoder, zeros, sizeof zeros - length % sizeof zeros);
}

void tld_write_text(tld_encoder *encoder, const char *text)
{
    if (text)
        tld_write_string(encoder, text, strlen(text));
    else
        tld_encoder_fail(encoder, TLD_E_INVALID);
}

void tld_write_halves(tld_encoder *encoder, size_t upper, uint16_t lower)
{
    if (upper > UINT16_MAX)
        tld_encoder_fail(encoder, TLD_E_LIMIT);
    tld_write32(encoder, (uint32_t)upper << 16 | lower);
}

void tld_patch32(tld_encoder *encoder, size_t at, size_t value)
{
    uint8_t bytes[8];
    tld_store(bytes, value, 4, encoder->big_endian);
    if (encoder->status == TLD_OK)
        memcpy(encoder->out.at + at, bytes, 4);
}

size_t tld_begin_packet(tld_encoder *encoder, uint32_t word)
{
    const size_t start = encoder->out.count;
    tld_encoder_end_packet(encoder);
    tld_write32(encoder, word);
    tld_write32(encoder, 0);
    return start;
}

tld_status tld_end_packet(tld_encoder *encoder, size_t start)
{
    const size_t length = encoder->out.count - start - TLD_HEADER_SIZE;
    if (length >= TLD_MAX_PACKET)
        tld_encoder_fail(encoder, TLD_E_LIMIT);
    tld_patch32(encoder, start + 4, length);
    return tld_settle(encoder, start);
}

tld_status tld_settle(tld_encoder *encoder, size_t start)
{
    const tld_status status = encoder->status;
    if (status != TLD_OK)
        encoder->out.count = start;
    encoder->status = TLD_OK;
    return status;
}

void tld_encoder_end_packet(tld_encoder *encoder)
{
    if (!encoder->packet_open)
        return;
    const size_t length = encoder->out.count - encoder->packet_start - TLD_HEADER_SIZE;
    tld_patch32(encoder, encoder->packet_start + 4,
                length | (encoder->numbered ? TLD_SEQUENCE_BIT : 0));
    encoder->packet_open = false;
}
