#include "cut/tape.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <tldecode/encoder.h>
#include <unistd.h>

#include "base/files.h"
#include "wire/emitter.h"
#include "wire/header.h"

enum {
    READ_SIZE = 64 << 10
};

static tld_status refuse(const struct tape *tape)
{
    return error_set(tape->error,
                     "cannot keep a copy of the stream in %s: %s; TMPDIR chooses another folder",
                     temporary_folder(), strerror(errno));
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    struct tape *tape = user;
    const bool big_endian = tld_parser_stream(tape->parser)->big_endian;
    tape->encoding |= big_endian ? TLD_ENCODE_BIG_ENDIAN : 0;
    tape->encoding |= packet->has_sequence ? TLD_ENCODE_SEQUENCE : 0;

    uint8_t header[TLD_HEADER_SIZE + 4]; /* tld_store() always writes eight bytes */
    tld_store(header, packet->word, 4, big_endian);
    tld_store(header + 4, packet->length | (packet->has_sequence ? TLD_SEQUENCE_BIT : 0), 4,
              big_endian);
    const bool written =
        fwrite(header, TLD_HEADER_SIZE, 1, tape->file) == 1 &&
        (packet->length == 0 || fwrite(packet->payload, packet->length, 1, tape->file) == 1);
    return written ? TLD_OK : refuse(tape);
}

static tld_status take_relationship(void *user, const tld_relationship *relationship)
{
    if (!relationship->has_attribute)
        ((struct tape *)user)->inferred = *tld_old_directory();
    return TLD_OK;
}

static tld_status take_event(void *user, const tld_event *event)
{
    if (event->thread_id > UINT32_MAX)
        ((struct tape *)user)->inferred.thread_id_bytes = sizeof event->thread_id;
    return TLD_OK;
}

static tld_status attach_tape(struct tape *tape, tld_parser *parser)
{
    TLD_TRY(tld_parser_on_relationship(parser, take_relationship, tape));
    TLD_TRY(tld_parser_on_event(parser, take_event, tape));
    return tld_parser_on_packet(parser, take_packet, tape);
}

tld_status tape_record(struct tape *tape, tld_parser *parser, struct error *error)
{
    *tape = (struct tape){.parser = parser, .error = error, .inferred = *tld_standard_directory()};
    char *path;
    if (asprintf(&path, "%s/tldecode-XXXXXX", temporary_folder()) < 0)
        return TLD_E_MEMORY;
    const int fd = mkstemp(path);
    if (fd >= 0 && unlink(path) == 0)
        tape->file = fdopen(fd, "w+");
    const tld_status status = tape->file ? attach_tape(tape, parser) : refuse(tape);
    if (fd >= 0 && !tape->file)
        (void)close(fd);
    free(path);
    return status;
}

static tld_status feed_all(const struct tape *tape, tld_parser *parser)
{
    uint8_t bytes[READ_SIZE];
    if (fseek(tape->file, 0, SEEK_SET) != 0)
        return refuse(tape);
    while (!feof(tape->file)) {
        const size_t size = fread(bytes, 1, sizeof bytes, tape->file);
        TLD_TRY(ferror(tape->file) ? refuse(tape) : tld_parser_feed(parser, bytes, size));
    }
    return tld_parser_finish(parser);
}

tld_status tape_play(const struct tape *tape, attach_fn *attach, void *user)
{
    tld_parser *parser = tld_parser_new();
    tld_status status = parser ? attach(user, parser) : TLD_E_MEMORY;
    if (status == TLD_OK)
        status = feed_all(tape, parser);
    tld_parser_free(parser);
    return status;
}

void tape_free(struct tape *tape)
{
    if (tape->file)
        (void)fclose(tape->file);
}
