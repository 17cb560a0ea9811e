/* tldecode dump, which writes as it reads. */
#include "export/dump.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/reading.h"

static void flush(struct dump *dump)
{
    line_end(&dump->line);
    must(tld_writer_flush(dump->line.out));
}

static void flush_before_problem(void *dump, const struct capture *capture,
                                 const struct logged_problem *item)
{
    flush(dump);
    print_problem(NULL, capture, item);
}

static void flush_before_read(void *dump, uint64_t position, uint64_t size)
{
    flush(dump);
    /* A bar would tear the lines that are streaming to the same screen. */
    if (!output_is_terminal())
        show_progress(NULL, position, size);
}

int run_dump(const struct options *options)
{
    struct dump dump = {
        .line.json = options->format->style == TLD_FORMAT_JSONL,
        .entries_left = option_number(options, OPTION_LIMIT, 0, UINT64_MAX, UINT64_MAX),
    };
    dump.line.out = output_open(options);
    struct request request = request_from(options, NEED_RECORDER_SIDE);
    request.all_streams = true;
    request.attach = dump_attach;
    request.on_problem = flush_before_problem;
    request.before_read = flush_before_read;
    request.user = &dump;

    struct capture capture;
    const int status = read_capture(&capture, options->operands[0], &request);
    flush(&dump);
    if (status != STATUS_TROUBLE)
        output_close();
    for (size_t i = 0; i < capture.runs.count && !(options->given & TAKES(LIMIT)); i++)
        if (capture.runs.at[i]->stream.has_metadata)
            explain_no_messages(capture.runs.at[i]);
    capture_free(&capture);
    return status;
}

const struct command dump_command = {
    .name = "dump",
    .operands = "CAPTURE",
    .summary = "Print every packet and message in stream order, as it arrives",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TAKES(FORMAT) | TAKES(LIMIT) | TAKES(FOLLOW),
    .run = run_dump,
};
