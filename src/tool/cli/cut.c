/* tldecode cut: writes a smaller capture, and says how it falls short of its input. */
#include "cut/cut.h"

#include <inttypes.h>

#include "base/number.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/reading.h"

static tld_status write_bytes(void *out, const void *data, size_t size)
{
    tld_put_bytes(out, data, size);
    return TLD_OK;
}

static void point_out_short_networks(const struct cut *cut, const struct run *run)
{
    const uint64_t needed =
        cut->range.last == NO_LAST_INFERENCE ? cut->range.first : cut->range.last;
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(run->profile, i)); i++)
        if (network->number > 0 && network->inference_count < needed)
            say("%s: network %" PRIu32 " has only %zu inference%s, so the cut has %" PRIu64
                " of them",
                run->capture->name, network->number, network->inference_count,
                tld_plural(network->inference_count), cut_count(cut, network));
}

/* Says how the cut falls short of its input, and returns the exit status. */
static int judge_cut(const struct cut *cut, const struct run *run)
{
    const char *name = run->capture->name;
    const bool is_damaged = run->capture->problems.damaged;
    const bool differs = cut->difference.message[0];
    if (cut->has_range)
        point_out_short_networks(cut, run);
    if (cut->anonymize && cut->lost_operators > 0)
        say("%s: the cut lacks the operator of %zu layer%s, which only the names gave; "
            "'record --inject' records operators apart from names",
            name, cut->lost_operators, tld_plural(cut->lost_operators));
    if (is_damaged)
        say_error("%s: is damaged; the cut holds what could be read, and may not show the damage",
                  name);
    if (differs)
        say_error("%s: the cut is written, but does not read as the input does: %s%s", name,
                  cut->difference.message, cut->has_range ? "; keep more inferences" : "");
    return is_damaged || differs ? STATUS_FAILED : STATUS_FINE;
}

static int run(const struct options *options)
{
    const char *range = option_value(options, OPTION_INFERENCES);
    struct cut cut = {.has_range = range, .anonymize = options->given & TAKES(ANONYMIZE)};
    if (range)
        must_accept(parse_inference_range(range, &cut.range, &cut.error), &cut.error);
    if (!(options->given & TAKES(OUTPUT)))
        die("cut needs -o FILE, or -o - for standard output");
    tld_writer *out = output_open(options);
    if (output_is_terminal())
        die("a capture is not for a terminal; use -o FILE");

    struct request request = request_from(options, NEED_PROFILE);
    request.attach = cut_attach;
    request.user = &cut;
    struct capture capture;
    int status = read_capture(&capture, options->operands[0], &request);
    if (cut.error.message[0])
        die("%s", cut.error.message);
    if (status != STATUS_TROUBLE) {
        const struct run *input = capture.runs.at[0];
        must_accept(cut_write(&cut, input, write_bytes, out), &cut.error);
        output_close();
        status = judge_cut(&cut, input);
    }
    capture_free(&capture);
    cut_free(&cut);
    return status;
}

const struct command cut_command = {
    .name = "cut",
    .operands = "-o FILE CAPTURE",
    .summary = "Write a smaller capture: some inferences, or one without names",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TAKES(INFERENCES) | TAKES(ANONYMIZE),
    .run = run,
};
