/* tldecode export -f raw, which writes as it reads. */
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "export/raw.h"

static void flush(void *raw, uint64_t position, uint64_t size)
{
    must(tld_writer_flush(((struct raw *)raw)->out));
    if (!output_is_terminal())
        show_progress(NULL, position, size);
}

/* Stdout cannot be taken back, so a file is looked through first in case it needs a --stream. */
static bool needs_choice(const struct options *options, struct request request)
{
    struct stat status;
    const char *path = options->operands[0];
    if (options->given & (TAKES(STREAM) | TAKES(OUTPUT)) || strcmp(path, "-") == 0 ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct capture trial;
    request.on_problem = NULL;
    (void)read_capture(&trial, path, &request);
    const bool several = trial.streams.count > 1;
    capture_free(&trial);
    return several;
}

int run_raw_export(const struct options *options)
{
    struct raw raw = {.out = output_open(options)};
    struct request request = request_from(options, 0);
    request.attach = needs_choice(options, request) ? NULL : raw_attach;
    request.before_read = flush;
    request.user = &raw;

    struct capture capture;
    const int status = read_capture(&capture, options->operands[0], &request);
    if (status != STATUS_TROUBLE) {
        raw_release_preamble(&raw);
        output_close();
    } else {
        must(tld_writer_flush(raw.out));
    }
    free(raw.preamble.at);
    capture_free(&capture);
    return status;
}
