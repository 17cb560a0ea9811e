/* tldecode report: one profile, as tables or as a document. */
#include "cli/details.h"
#include "cli/diagnostics.h"
#include "cli/notes.h"
#include "cli/printout.h"
#include "cli/reading.h"

/* Unless they name tables, people get the answer first, and then the top layers or their choice. */
static void lead_with_the_answer(struct printout *printout)
{
    struct selection *selection = &printout->selection;
    for (struct selected_table *at = selection->tables; at->table; at++)
        at->hidden = at->table != &layers_table;
    if (!selection->shaped)
        printout->write = write_overview;
    else if (write_report_lead(printout->out, &printout->results))
        tld_put_char(printout->out, '\n');
}

/* Returns whether the notes are on the screen. */
static bool print(struct printout *printout, const struct capture *capture)
{
    struct selection *selection = &printout->selection;
    printout->results.run = capture->runs.at[0];
    printout->results.notes = &capture->problems;
    printout_fill(printout);
    selection_hide_empty(selection);
    const bool leads = selection_is_for_people(selection) && !selection->named &&
                       !(selection->flags & TLD_PRINT_NO_HEADER);
    if (leads)
        lead_with_the_answer(printout);
    const bool shown = leads || printout_notes(printout, &notes_table);
    printout_write(printout);
    return shown && selection->on_terminal;
}

static int run(const struct options *options)
{
    struct printout printout;
    printout_start(&printout, options);
    struct request request = request_from(options, printout_needs(&printout));
    request.on_problem = NULL;

    struct capture capture;
    const int status = read_with_details(&capture, options, &request);
    /* Standard error repeats the notes, unless they have just been printed on the same screen. */
    if (status == STATUS_TROUBLE || !print(&printout, &capture))
        say_notes(&capture);
    printout_free(&printout);
    capture_free(&capture);
    return status;
}

const struct command report_command = {
    .name = "report",
    .operands = "CAPTURE",
    .summary = "Say where the time went",
    .least_operands = 1,
    .most_operands = 1,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP) | TAKES(DETAILS),
    .run = run,
};
