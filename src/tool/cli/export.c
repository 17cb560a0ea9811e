/* tldecode export: one capture as a document for another tool, or several on one timeline. */
#include <limits.h>
#include <stdlib.h>

#include "cli/details.h"
#include "cli/diagnostics.h"
#include "cli/export_raw.h"
#include "cli/notes.h"
#include "cli/printout.h"
#include "cli/reading.h"
#include "export/merge/merge.h"
#include "profile/store.h"

struct inputs {
    struct request request;
    const char *operand; /* the one that is being read */
    bool has_folder;
    TLD_ARRAY(struct capture *) captures;
    size_t runs;
    tld_arena storage; /* of the captures and their paths */
    int status;
};

static void read_input_at(void *user, const char *path)
{
    struct inputs *inputs = user;
    inputs->has_folder |= strcmp(path, inputs->operand) != 0;
    struct capture *capture = must_have(tld_arena_alloc(&inputs->storage, 1, sizeof *capture));
    const int status = read_capture(capture, must_have(tld_arena_string(&inputs->storage, path)),
                                    &inputs->request);
    inputs->status = TLD_MAX(inputs->status, status);
    inputs->runs += capture->runs.count;
    MUST_APPEND(inputs->captures, capture);
    if (inputs->runs > MOST_MERGED && status != STATUS_TROUBLE)
        die("%s: passes the limit of %d captures in one export; give fewer, or use --stream N",
            path, MOST_MERGED);
}

static void read_operand(struct inputs *inputs, const char *operand)
{
    inputs->operand = operand;
    if (inputs->request.all_streams)
        for_each_input(operand, read_input_at, inputs);
    else
        read_input_at(inputs, operand);
}

static void read_inputs(struct inputs *inputs, const struct options *options)
{
    struct details details;
    inputs->status = details_open(&details, options, &inputs->request);
    if (inputs->status != STATUS_TROUBLE)
        for (int i = 0; i < options->operand_count; i++)
            read_operand(inputs, options->operands[i]);
    inputs->status = details_close(&details, &inputs->request, inputs->status);
}

static void align(struct merge *merge, const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->captures.count; i++)
        for (size_t run = 0; run < inputs->captures.at[i]->runs.count; run++)
            must(merge_add(merge, inputs->captures.at[i]->runs.at[run]));
    must(merge_align(merge));
}

static bool is_all_skipped(const tld_profile *profile)
{
    for (size_t i = 0; i < profile->inferences.count; i++)
        if (!profile->inferences.at[i].skipped)
            return false;
    return profile->inferences.count > 0;
}

static void say_warnings(const struct member *member)
{
    if (is_all_skipped(member->timing.run->profile))
        say("%s: warning: --skip leaves out all of its inferences", member->name);
    for (size_t i = member->own_notes; i < member->notes.items.count; i++)
        say("%s: warning: %s", member->name, member->notes.items.at[i].problem.message);
}

/* A folder gives the merged form however little it holds, so that a script can count on that. */
static void write_output(struct printout *printout, const struct inputs *inputs,
                         struct merge *merge)
{
    if (inputs->request.all_streams) {
        align(merge, inputs);
        printout->results.merge = merge;
    }
    if (inputs->runs == 1 && !inputs->has_folder) {
        printout->results.run = inputs->captures.at[0]->runs.at[0];
        printout->results.notes = &inputs->captures.at[0]->problems;
    }
    printout_write(printout);
}

static int export_document(const struct options *options)
{
    const bool merges = options->format->traits & FORMAT_MERGES;
    struct printout printout;
    printout_start(&printout, options);
    struct inputs inputs = {
        request_from(options, printout_needs(&printout) | (merges ? TIMING_NEEDS : 0))};
    inputs.request.all_streams = merges;
    inputs.request.on_problem = NULL;
    read_inputs(&inputs, options);

    struct merge merge = {0};
    if (inputs.status != STATUS_TROUBLE)
        write_output(&printout, &inputs, &merge);
    for (size_t i = 0; i < inputs.captures.count; i++)
        say_notes(inputs.captures.at[i]);
    for (size_t i = 0; i < merge.members.count; i++)
        say_warnings(&merge.members.at[i]);

    merge_free(&merge);
    printout_free(&printout);
    for (size_t i = 0; i < inputs.captures.count; i++)
        capture_free(inputs.captures.at[i]);
    free((void *)inputs.captures.at);
    tld_arena_free(&inputs.storage);
    return inputs.status;
}

static int run(const struct options *options)
{
    const struct format *format = options->format;
    if (options->operand_count > 1 && !(format->traits & FORMAT_MERGES))
        die("-f %s holds one capture; export each on its own, or use -f chrome or -f sqlite",
            format->name);
    return format->traits & FORMAT_STREAMED ? export_raw(options) : export_document(options);
}

const struct command export_command = {
    .name = "export",
    .operands = "CAPTURE...",
    .summary = "Write captures for other tools, on one timeline",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TAKES(FORMAT) | TAKES(SKIP) | TAKES(DETAILS),
    .run = run,
};
