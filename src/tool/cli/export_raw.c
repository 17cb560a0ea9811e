#include "cli/export_raw.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/reading.h"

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

static void release_preamble(struct raw *raw)
{
    if (!raw->recognised && raw->preamble.count > 0)
        tld_put_bytes(raw->out, raw->preamble.at, raw->preamble.count);
    raw->recognised = true;
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    (void)packet;
    release_preamble(user);
    return TLD_OK;
}

static tld_status attach(void *raw, struct run *run)
{
    TLD_TRY(tld_parser_on_packet(run->stream.parser, take_packet, raw));
    return tld_parser_on_bytes(run->stream.parser, take_bytes, raw);
}

static void flush(void *raw, uint64_t position, uint64_t size)
{
    must(tld_writer_flush(((struct raw *)raw)->out));
    show_progress(NULL, position, size);
}

/* Stdout cannot be taken back, so a file is looked through first in case it needs a --stream. */
static bool needs_choice(const struct options *options, struct request request)
{
    struct stat status;
    const char *path = options->operands[0];
    if (options->given & (TAKES(STREAM) | TAKES(OUTPUT)) || strcmp(path, "-") == 0 ||
        stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return false;
    struct capture trial;
    request.on_problem = NULL;
    (void)read_capture(&trial, path, &request);
    const bool several = trial.streams.count > 1;
    capture_free(&trial);
    return several;
}

int export_raw(const struct options *options)
{
    refuse_options(options, TAKES(DETAILS) | TAKES(SKIP), "-f raw");
    struct raw raw = {.out = output_open(options)};
    if (output_is_terminal())
        die("-f raw is not for a terminal; name a file with -o, or see the bytes with dump --hex");
    struct request request = request_from(options, 0);
    request.attach = needs_choice(options, request) ? NULL : attach;
    request.before_read = flush;
    request.user = &raw;

    struct capture capture;
    const int status = read_capture(&capture, options->operands[0], &request);
    if (status != STATUS_TROUBLE) {
        release_preamble(&raw);
        output_close();
    }
    must(tld_writer_flush(raw.out));
    free(raw.preamble.at);
    capture_free(&capture);
    return status;
}
