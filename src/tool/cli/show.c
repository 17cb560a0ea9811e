/* tldecode show: stores what the chosen tables need, then prints them. */
#include "cli/diagnostics.h"
#include "cli/notes.h"
#include "cli/printout.h"
#include "cli/reading.h"

static void print(struct printout *printout, const struct run *run)
{
    const unsigned messages = TLD_RECORD_TIMELINE & ~TLD_RECORD_DECLARATION;
    const bool lacks_messages =
        run->capture->request->needs & messages && run->stream.info.messages == 0;
    printout->results.run = run;
    printout_fill(printout);
    if (lacks_messages || run->trail)
        selection_hide_empty(&printout->selection);
    printout_write(printout);
    if (lacks_messages)
        explain_no_messages(run);
}

static void mention_whole_tables(const struct selection *selection)
{
    for (const struct selected_table *at = selection->tables; selection->named && at->table; at++)
        if (!table_has_guids(at->table))
            say("the %s table has no GUIDs, so --guid leaves it whole", at->table->schema.name);
}

static int run(const struct options *options)
{
    struct printout printout;
    printout_start(&printout, options);
    struct selection *selection = &printout.selection;
    struct request request = request_from(options, printout_needs(&printout));
    request.all_streams = selection->count == 1 && selection_find(selection, &streams_table);
    request.guid = option_value(options, OPTION_GUID);
    if (request.guid)
        mention_whole_tables(selection);

    struct capture capture;
    int status = read_capture(&capture, options->operands[0], &request);
    if (status != STATUS_TROUBLE && request.guid && !explain_trail(&capture))
        status = STATUS_TROUBLE;
    if (status != STATUS_TROUBLE)
        print(&printout, capture.runs.at[0]);
    printout_free(&printout);
    capture_free(&capture);
    return status;
}

const struct command show_command = {
    .name = "show",
    .operands = "CAPTURE",
    .summary = "Print the decoded tables",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(GUID) | TAKES(NORMALIZE),
    .run = run,
};
