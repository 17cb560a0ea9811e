#include "export/raw.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cli/capture.h"
#include "cli/diagnostics.h"
#include "cli/output.h"

struct raw {
    tld_writer *out;
    tld_bytes preamble; /* what came before the first packet, which may prove to be no capture */
    bool recognised;
};

static tld_status take_bytes(void *user, const tld_chunk *chunk)
{
    struct raw *raw = user;
    if (!raw->recognised)
        return tld_bytes_append(&raw->preamble, chunk->data, chunk->size) ? TLD_OK : TLD_E_MEMORY;
    tld_put_bytes(raw->out, chunk->data, chunk->size);
    return TLD_OK;
}

static void recognise(struct raw *raw)
{
    if (!raw->recognised && raw->preamble.count > 0)
        tld_put_bytes(raw->out, raw->preamble.at, raw->preamble.count);
    raw->recognised = true;
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    (void)packet;
    recognise(user);
    return TLD_OK;
}

static tld_status attach(void *user, struct stream *stream)
{
    TLD_TRY(tld_parser_on_packet(stream->parser, take_packet, user));
    return tld_parser_on_bytes(stream->parser, take_bytes, user);
}

static void flush(void *user)
{
    must(tld_writer_flush(((struct raw *)user)->out));
}

static tld_status attach_nothing(void *user, struct stream *stream)
{
    (void)user;
    (void)stream;
    return TLD_OK;
}

static void ignore_problem(void *user, unsigned stream, const tld_problem *problem)
{
    (void)user;
    (void)stream;
    (void)problem;
}

/* Stdout cannot be taken back, so a file is looked through first in case it needs a --stream. */
static bool will_be_refused(const struct options *options)
{
    struct stat status;
    const char *path = options->operands[0];
    if (options->given & (TAKES(STREAM) | TAKES(OUTPUT)) || strcmp(path, "-") == 0 ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct capture trial = {
        .options = options, .attach = attach_nothing, .problem = ignore_problem};
    (void)capture_read(&trial, path);
    const bool several = trial.found.count > 1;
    capture_free(&trial);
    return several;
}

int export_raw(const struct options *options)
{
    struct raw raw = {.out = output_open(options)};
    struct capture capture = {.options = options,
                              .attach = will_be_refused(options) ? attach_nothing : attach,
                              .flush = flush,
                              .user = &raw};
    const int status = capture_read(&capture, options->operands[0]);
    if (status != STATUS_TROUBLE) {
        recognise(&raw);
        output_close();
    }
    free(raw.preamble.at);
    capture_free(&capture);
    return status;
}
