#include "cli/top_view.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/terminal.h"
#include "table/display.h"
#include "table/view.h"

enum {
    USUAL_LAYERS = 10, /* for people, off a terminal */
    NARROWEST_MESSAGE = 10,
    FOOTER_SIZE = 2 * TLD_DISPLAY_SIZE
};

static tld_status add_to_text(void *text, const void *data, size_t size)
{
    return tld_bytes_append(text, data, size) ? TLD_OK : TLD_E_MEMORY;
}

static bool output_has_room(int patience_ms)
{
    return output_is_diverted() ||
           poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, patience_ms) != 0;
}

void view_open(struct top_view *view, const struct options *options)
{
    struct options unpaged = *options;
    unpaged.given |= TAKES(NO_PAGER);
    *view = (struct top_view){.has_limit = options->given & TAKES(LIMIT)};
    printout_start(&view->printout, &unpaged);
    struct selection *selection = &view->printout.selection;
    selection->flags &= ~(unsigned)TLD_PRINT_TITLES;
    view->in_place = selection_is_for_people(selection) && output_is_terminal() &&
                     !output_is_diverted() && terminal_can_draw();
    tld_writer_init(&view->out, add_to_text, &view->text);
}

static void put_activity(tld_writer *out, const struct application *application)
{
    const struct figures *figures = &application->figures;
    const tld_number_text length = tld_duration_text(figures->end - figures->start);
    const tld_number_text quiet = tld_duration_text(application->quiet);
    const bool has_work = figures->networks.count > 0 || figures->layers.count > 0;
    if (application->activity == STARTING)
        tld_put(out, "no inference yet");
    else if (application->activity == ENDED && !has_work)
        tld_put(out, "ended with no inference");
    else if (application->activity == ENDED)
        tld_putf(out, "%s; these are its last %s",
                 application->feed ? "the file is not growing" : "ended", length.text);
    else if (!has_work)
        tld_putf(out, "idle, or in a long inference: none has ended for %s", quiet.text);
    else
        tld_putf(out, "the last %s", length.text);
}

static void put_headline(tld_writer *out, const struct application *application, bool numbered)
{
    const char *process = *application->process ? application->process : "the application";
    if (numbered)
        tld_putf(out, "%u. ", application->number);
    tld_put_visible(out, process, strlen(process));
    if (application->pid)
        tld_putf(out, " (pid %u)", (unsigned)application->pid);
    tld_put(out, ": ");
    put_activity(out, application);
    tld_put_char(out, '\n');
}

/* Whether it has sentences ahead of the tables. Plain tables are likely to go on to awk. */
static bool has_prose(const struct selection *selection)
{
    return selection_is_for_people(selection) && !(selection->flags & TLD_PRINT_NO_HEADER);
}

static void open_rows(struct top_view *view, const struct snapshot *snapshot)
{
    struct printout *printout = &view->printout;
    printout->results.snapshot = snapshot;
    printout->results.notes = &snapshot->notes;
    printout_fill(printout);
    selection_hide_empty(&printout->selection);
    if (has_prose(&printout->selection))
        selection_hide(&printout->selection, &top_notes_table);
}

static void close_rows(struct top_view *view)
{
    for (struct selected_table *at = view->printout.selection.tables; at->table; at++) {
        must(rows_close(&at->rows));
        at->rows = (struct rows){0};
    }
}

static void put_snapshot(tld_writer *out, struct printout *printout)
{
    const struct monitor *monitor = printout->results.snapshot->monitor;
    if (has_prose(&printout->selection)) {
        for (size_t i = 0; i < monitor->count; i++)
            put_headline(out, monitor->applications[i], monitor->seen > 1);
        if (!selection_find(&printout->selection, &top_notes_table) || !printout->selection.named)
            (void)write_notes(out, &printout->results, TLD_NOTE);
        tld_put_char(out, '\n');
    }
    must(selection_print(&printout->selection, out));
    must(tld_writer_flush(out));
}

static void limit_layers(struct top_view *view, size_t most)
{
    struct selection *selection = &view->printout.selection;
    const struct selected_table *layers = selection_find(selection, &top_layers_table);
    if (layers)
        tld_view_limit(layers->view, TLD_MIN(most, selection->limit));
}

/* Returns how many lines it takes. */
static size_t paint(struct top_view *view, size_t layers)
{
    view->text.count = 0;
    limit_layers(view, layers);
    put_snapshot(&view->out, &view->printout);
    size_t lines = 0;
    for (size_t i = 0; i < view->text.count; i++)
        lines += view->text.at[i] == '\n';
    return lines;
}

/* Gives the layers the lines that are left. Returns how many there is room for. */
static size_t paint_to_fit(struct top_view *view, const struct snapshot *snapshot, size_t height)
{
    open_rows(view, snapshot);
    const size_t used = paint(view, 0);
    const size_t room = height > used ? height - used : 0;
    (void)paint(view, room);
    close_rows(view);
    return room;
}

/* It ends with the latest line of a command, or message of ours, that is being held back. */
static void word_footer(char footer[FOOTER_SIZE], size_t shown, size_t layers, size_t width)
{
    int used = snprintf(footer, FOOTER_SIZE, "q quits");
    if (shown < layers)
        used += snprintf(footer + used, FOOTER_SIZE - (size_t)used, " | %zu of %zu layers", shown,
                         layers);
    const char *message = terminal_last_message();
    const size_t room = width > (size_t)used + 4 ? width - (size_t)used - 4 : 0;
    if (!*message || room < NARROWEST_MESSAGE)
        return;
    char text[TLD_DISPLAY_SIZE + 1];
    *tld_display_text(text, message, TLD_MIN(room, TLD_WIDEST_CELL), false).end = '\0';
    (void)snprintf(footer + used, FOOTER_SIZE - (size_t)used, " | %s", text);
}

void view_draw(struct top_view *view, const struct snapshot *snapshot, const char *lead)
{
    if (!output_has_room(0))
        return;
    struct selection *selection = &view->printout.selection;
    const struct screen screen = terminal_size();
    selection->width = screen.width;
    size_t shown = SIZE_MAX;
    if (lead) {
        view->text.count = 0;
        tld_put_visible(&view->out, lead, strlen(lead));
        tld_put_char(&view->out, '\n');
        must(tld_writer_flush(&view->out));
    } else {
        shown = paint_to_fit(view, snapshot, screen.height - 1);
    }
    char footer[FOOTER_SIZE];
    const bool has_all = selection_find(selection, &top_layers_table) && !selection->shaped;
    word_footer(footer, TLD_MIN(shown, selection->limit),
                has_all && !lead ? snapshot->layers.count : 0, screen.width);
    terminal_draw((const char *)view->text.at, view->text.count, footer);
}

/* Where no table or sentence holds them, notes go to stderr. */
static void say_notes(const struct problem_log *notes)
{
    struct note_cursor cursor = {0};
    for (const struct logged_problem *note; (note = next_note(notes, &cursor));)
        say("%s: %s", tld_severity_name(note->problem.severity), note->problem.message);
}

void view_print(struct top_view *view, const struct snapshot *snapshot)
{
    struct printout *printout = &view->printout;
    struct selection *selection = &printout->selection;
    const bool for_people = selection_is_for_people(selection);
    view->text.count = 0;
    if (view->printed++ > 0 && has_prose(selection))
        tld_put_char(&view->out, '\n');
    limit_layers(view, for_people && !view->has_limit ? USUAL_LAYERS : SIZE_MAX);
    open_rows(view, snapshot);
    put_snapshot(&view->out, printout);
    view->unsent = view->text.count;
    close_rows(view);
    if (!has_prose(selection) && !selection_find(selection, &top_notes_table))
        say_notes(&snapshot->notes);
    if (!for_people)
        selection->flags |= TLD_PRINT_NO_HEADER; /* the rows that follow are of the same table */
}

/* A pipe that has room takes PIPE_BUF bytes without blocking. */
bool view_send(struct top_view *view, int patience_ms)
{
    while (view->unsent > 0 && output_has_room(patience_ms)) {
        const size_t size = TLD_MIN(view->unsent, PIPE_BUF);
        tld_put_bytes(view->printout.out, view->text.at + view->text.count - view->unsent, size);
        must(tld_writer_flush(view->printout.out));
        view->unsent -= size;
    }
    return view->unsent == 0;
}

void view_free(struct top_view *view)
{
    printout_free(&view->printout);
    free(view->text.at);
}
