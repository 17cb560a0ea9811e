#include "record/inspection.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "check/findings.h"
#include "load/runs.h"

struct inspection {
    struct request request;
    struct capture capture;
    struct receiver loader;
    void *connection;
    tld_status status;
    struct checked_file work;
    uint64_t bytes;
    uint64_t limit;
    bool outgrown; /* bytes came after it was closed */
    bool closed;
    bool has_thread;
    pthread_t thread;
    atomic_bool done;
};

static tld_status take_run(void *work, struct run *run)
{
    count_work(work, run->profile);
    return TLD_OK;
}

struct inspection *inspection_new(uint64_t limit)
{
    struct inspection *inspection = calloc(1, sizeof *inspection);
    if (!inspection)
        return NULL;
    inspection->request = (struct request){NEED_PROFILE, .all_streams = true, .take_run = take_run,
                                           .user = &inspection->work};
    inspection->capture.request = &inspection->request;
    inspection->limit = limit;
    inspection->loader = runs_receiver(&inspection->capture);
    inspection->status =
        inspection->loader.open(inspection->loader.user, NULL, &inspection->connection);
    return inspection;
}

void inspection_feed(struct inspection *inspection, const uint8_t *bytes, size_t size,
                     bool ends_packet)
{
    inspection->outgrown = inspection->closed;
    if (!inspection_is_open(inspection))
        return;
    inspection->status =
        inspection->loader.data(inspection->connection, FROM_APPLICATION, bytes, size);
    inspection->bytes += size;
    if (inspection->bytes >= inspection->limit && ends_packet)
        inspection_close(inspection);
}

bool inspection_is_open(const struct inspection *inspection)
{
    return !inspection->closed && inspection->status == TLD_OK;
}

static void *conclude(void *user)
{
    struct inspection *inspection = user;
    if (inspection->status == TLD_OK)
        inspection->status = inspection->loader.close(inspection->connection);
    runs_close_connections(&inspection->capture);
    if (inspection->status == TLD_OK)
        inspection->status = runs_finish(&inspection->capture);
    if (inspection->status == TLD_OK)
        inspection->status = problem_log_sum_up(&inspection->capture.problems);
    inspection->done = true;
    return NULL;
}

void inspection_close(struct inspection *inspection)
{
    if (inspection->closed)
        return;
    inspection->closed = true;
    inspection->has_thread = pthread_create(&inspection->thread, NULL, conclude, inspection) == 0;
    if (!inspection->has_thread)
        (void)conclude(inspection);
}

bool inspection_is_done(const struct inspection *inspection)
{
    return inspection->done;
}

static void wait_until_done(struct inspection *inspection)
{
    inspection_close(inspection);
    if (inspection->has_thread)
        pthread_join(inspection->thread, NULL);
    inspection->has_thread = false;
}

/* Where the checks stopped early, the run looks unfinished, so only damage counts. */
static bool is_worth_saying(const struct inspection *inspection, const tld_problem *problem)
{
    return severity_in_check(problem) > TLD_NOTE &&
           (!inspection->outgrown || tld_rule_topic(tld_rule_of(problem)) == TLD_ABOUT_INPUT);
}

static void say_problem(const tld_problem *problem, const char *name,
                        const struct notice_sink *notices)
{
    char where[sizeof "offset 18446744073709551615: "] = "";
    if (problem->offset != TLD_NO_OFFSET)
        (void)snprintf(where, sizeof where, "offset %" PRIu64 ": ", problem->offset);
    (problem->severity == TLD_ERROR ? notices->trouble : notices->news)(
        "%s: %s%s: %s: %s", name, where, tld_severity_name(problem->severity), problem->rule,
        problem->message);
}

struct verdict inspection_report(struct inspection *inspection, const char *name,
                                 const struct notice_sink *notices)
{
    wait_until_done(inspection);
    const struct problem_log *log = &inspection->capture.problems;
    struct verdict verdict = {inspection->status == TLD_OK && !inspection->outgrown, log->damaged,
                              inspection->work.inferences};
    struct note_cursor cursor = {0};
    for (const struct logged_problem *item; (item = next_note(log, &cursor));)
        if (is_worth_saying(inspection, &item->problem)) {
            say_problem(&item->problem, name, notices);
            verdict.problems++;
        }
    if (inspection->status != TLD_OK)
        notices->trouble("%s: saved as it came, but could not be checked: %s", name,
                         tld_status_text(inspection->status));
    else if (inspection->outgrown)
        notices->news("%s: to save memory, only the first %" PRIu64
                      " bytes were checked; 'tldecode check' reads it all",
                      name, inspection->bytes);
    return verdict;
}

void inspection_free(struct inspection *inspection)
{
    if (!inspection)
        return;
    wait_until_done(inspection);
    capture_free(&inspection->capture);
    free(inspection);
}
