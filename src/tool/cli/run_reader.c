#include "cli/run_reader.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "cli/diagnostics.h"
#include "cli/reading.h"

struct reader {
    struct run_list *list;
    struct request request;
    uint64_t skip;
};

double chosen_threshold(const struct options *options)
{
    const char *text = option_value(options, OPTION_THRESHOLD);
    double percent = 15;
    if (text && (!tld_parse_percent(text, &percent) || percent < 0))
        die("--threshold takes a percentage, such as 15 or 7.5%%, not '%s'", text);
    return percent / 100;
}

uint64_t chosen_skip(const struct options *options)
{
    return option_number(options, OPTION_SKIP, 0, UINT64_MAX, 1);
}

/* Whatever bears on the verdict goes into the output, with the name of its file. */
static void keep_notes(struct problem_log *notes, const struct capture *capture)
{
    for (size_t i = 0; i < capture->problems.items.count; i++) {
        tld_problem note = capture->problems.items.at[i].problem;
        char message[2 * TLD_MESSAGE_SIZE];
        const tld_rule rule = tld_rule_of(&note);
        (void)snprintf(message, sizeof message, "%.200s: %s", capture->name, note.message);
        note.message = message;
        if (note.severity > TLD_NOTE &&
            (tld_rule_topic(rule) != TLD_ABOUT_ADVICE ||
             (rule == TLD_RULE_GPU_HOST_TIME && notes->counts[rule] == 0)))
            must(problem_log_add(notes, NULL, &note));
    }
}

void run_list_add(struct run_list *list, const struct capture *capture, uint64_t skip)
{
    struct run_times run;
    keep_notes(&list->notes, capture);
    must(run_times_measure(&run, capture->runs.at[0]->profile, skip));
    capture->runs.at[0]->profile = NULL;
    run.file = must_have(tld_arena_string(&list->files, capture->name));
    MUST_APPEND(list->runs, run);
}

static void read_run(void *user, const char *path)
{
    const struct reader *reader = user;
    struct capture capture;
    const int status = read_capture(&capture, path, &reader->request);
    if (status != STATUS_TROUBLE)
        run_list_add(reader->list, &capture, reader->skip);
    reader->list->status = TLD_MAX(reader->list->status, status);
    capture_free(&capture);
}

void read_runs(struct run_list *list, const char *path, const struct options *options)
{
    struct reader reader = {list, request_from(options, RUN_NEEDS), chosen_skip(options)};
    reader.request.skip = 0; /* run_times_measure() does the skipping */
    for_each_input(path, read_run, &reader);
}

void run_list_free(struct run_list *list)
{
    for (size_t i = 0; i < list->runs.count; i++)
        run_times_free(&list->runs.at[i]);
    free(list->runs.at);
    problem_log_free(&list->notes);
    tld_arena_free(&list->files);
}
