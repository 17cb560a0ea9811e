/* tldecode dump, which writes as it reads. */
#include <inttypes.h>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/notes.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "export/dump.h"
#include "load/replay.h"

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

static void read_options(struct dump *dump, const struct options *options)
{
    *dump = (struct dump){
        .line.json = options->format->style == TLD_FORMAT_JSONL,
        .entries_left = option_number(options, OPTION_LIMIT, 0, UINT64_MAX, UINT64_MAX),
        .hex = options->given & TAKES(HEX),
        .from = option_number(options, OPTION_FROM, 0, UINT64_MAX, 0),
        .to = option_number(options, OPTION_TO, 0, UINT64_MAX, UINT64_MAX),
    };
    if (dump->from > dump->to)
        die("--from %" PRIu64 " is after --to %" PRIu64, dump->from, dump->to);
    if (options->given & TAKES(GUID))
        refuse_options(options, TAKES(FOLLOW), "--guid, which needs the whole capture");
    dump->line.out = output_open(options);
    dump->line.color = output_has_color() && !dump->line.json;
}

static void explain_range(const struct capture *capture, uint64_t from)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < capture->runs.count; i++)
        longest = TLD_MAX(longest, capture->runs.at[i]->stream.info.bytes);
    if (from >= longest)
        say("%s: --from %" PRIu64 " is past the end: the %s has %" PRIu64 " bytes", capture->name,
            from, capture->runs.count > 1 ? "longest stream" : "stream", longest);
}

static int print_entries(struct dump *dump, const struct options *options, struct replay *replay)
{
    struct request request = request_from(options, NEED_RECORDER_SIDE);
    request.all_streams = true;
    request.replay = replay;
    request.attach = dump_attach;
    request.on_problem = flush_before_problem;
    request.before_read = flush_before_read;
    request.user = dump;

    struct capture capture;
    const int status = read_capture(&capture, options->operands[0], &request);
    flush(dump);
    if (status != STATUS_TROUBLE)
        output_close();
    if (status != STATUS_TROUBLE && dump->from > 0 && !dump->stopped)
        explain_range(&capture, dump->from);
    for (size_t i = 0; i < capture.runs.count && !dump->stopped; i++)
        if (capture.runs.at[i]->stream.has_metadata && !(options->given & TAKES(LIMIT)))
            explain_no_messages(capture.runs.at[i]);
    capture_free(&capture);
    return status;
}

/* What belongs to the trail shows only at the end, so the capture is read twice. */
static int print_trail(struct dump *dump, const struct options *options)
{
    struct replay replay = {0};
    struct request request = request_from(options, 0);
    request.all_streams = true;
    request.guid = option_value(options, OPTION_GUID);
    request.replay = &replay;
    request.on_problem = NULL; /* the second reading puts each in its place */

    struct capture survey;
    int status = read_capture(&survey, options->operands[0], &request);
    if (status != STATUS_TROUBLE && explain_trail(&survey)) {
        dump->survey = &survey;
        status = print_entries(dump, options, &replay);
        dump->survey = NULL;
    } else {
        for (size_t i = 0; i < survey.problems.items.count; i++)
            print_problem(NULL, &survey, &survey.problems.items.at[i]);
        status = STATUS_TROUBLE;
    }
    capture_free(&survey);
    replay_free(&replay);
    return status;
}

static int run(const struct options *options)
{
    struct dump dump;
    read_options(&dump, options);
    const int status = options->given & TAKES(GUID) ? print_trail(&dump, options)
                                                    : print_entries(&dump, options, NULL);
    dump_free(&dump);
    return status;
}

const struct command dump_command = {
    .name = "dump",
    .operands = "CAPTURE",
    .summary = "Print every packet and message in stream order, as it arrives",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TAKES(FORMAT) | TAKES(LIMIT) | TAKES(FOLLOW) |
               TAKES(GUID) | TAKES(HEX) | TAKES(FROM) | TAKES(TO),
    .run = run,
};
