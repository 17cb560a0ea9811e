#include "record/inspection.h"

#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "check/findings.h"
#include "load/runs.h"
#include "profile/store.h"
#include "record/spool.h"

#define IDLE_NICENESS 10

struct inspection {
    struct spool *spool;
    uint64_t bytes;
    uint64_t limit;
    atomic_size_t waiting; /* bytes */
    bool closed;
    bool outgrown; /* bytes came that it did not take */

    /* The rest is the spool's thread's, until that is done. */
    struct request request;
    struct capture capture;
    struct receiver loader;
    void *connection;
    tld_status status;
    struct checked_file work;
};

static tld_status keep_nothing(void *user, struct run *run)
{
    (void)user;
    run->profile->keeps = TLD_KEEP_NOTHING;
    return TLD_OK;
}

static tld_status take_run(void *work, struct run *run)
{
    count_work(work, run->profile);
    return TLD_OK;
}

static int load(void *user, const void *data, size_t size)
{
    struct inspection *inspection = user;
    if (inspection->status == TLD_OK && !inspection->connection) {
        (void)setpriority(PRIO_PROCESS, 0, IDLE_NICENESS); /* on Linux, of this thread alone */
        inspection->status =
            inspection->loader.open(inspection->loader.user, NULL, &inspection->connection);
    }
    if (inspection->status == TLD_OK)
        inspection->status =
            inspection->loader.data(inspection->connection, FROM_APPLICATION, data, size);
    inspection->waiting -= size;
    return 0;
}

static int conclude(void *user)
{
    struct inspection *inspection = user;
    if (inspection->status == TLD_OK && inspection->connection)
        inspection->status = inspection->loader.close(inspection->connection);
    runs_close_connections(&inspection->capture);
    if (inspection->status == TLD_OK)
        inspection->status = runs_finish(&inspection->capture);
    if (inspection->status == TLD_OK)
        inspection->status = problem_log_sum_up(&inspection->capture.problems);
    return 0;
}

struct inspection *inspection_new(uint64_t limit)
{
    struct inspection *inspection = calloc(1, sizeof *inspection);
    if (!inspection)
        return NULL;
    inspection->limit = limit;
    inspection->request =
        (struct request){NEED_PROFILE, .all_streams = true, .attach = keep_nothing,
                         .take_run = take_run, .user = &inspection->work};
    inspection->capture.request = &inspection->request;
    inspection->loader = runs_receiver(&inspection->capture);
    inspection->spool = spool_new_for((struct outlet){load, conclude, inspection});
    if (inspection->spool)
        return inspection;
    free(inspection);
    return NULL;
}

void inspection_feed(struct inspection *inspection, const uint8_t *bytes, size_t size,
                     bool ends_packet)
{
    const size_t waiting = atomic_fetch_add(&inspection->waiting, size) + size;
    inspection->outgrown = inspection->closed || spool_put(inspection->spool, bytes, size) != 0;
    inspection->bytes += inspection->outgrown ? 0 : size;
    if (inspection->outgrown || (waiting >= inspection->limit && ends_packet))
        inspection_close(inspection);
}

bool inspection_is_open(const struct inspection *inspection)
{
    return !inspection->closed;
}

void inspection_close(struct inspection *inspection)
{
    if (!inspection->closed)
        spool_finish(inspection->spool);
    inspection->closed = true;
}

bool inspection_is_done(const struct inspection *inspection)
{
    return spool_is_done(inspection->spool);
}

static void wait_until_done(struct inspection *inspection)
{
    inspection_close(inspection);
    while (!inspection_is_done(inspection))
        (void)poll(NULL, 0, 1);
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

struct inspected inspection_report(struct inspection *inspection, const char *name,
                                   const struct notice_sink *notices)
{
    wait_until_done(inspection);
    const struct problem_log *log = &inspection->capture.problems;
    struct inspected verdict = {inspection->status == TLD_OK && !inspection->outgrown, log->damaged,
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
        notices->news("%s: the machine was too busy, so only the first %" PRIu64
                      " bytes were checked; 'tldecode check' reads it all",
                      name, inspection->bytes);
    return verdict;
}

void inspection_free(struct inspection *inspection)
{
    if (!inspection)
        return;
    wait_until_done(inspection);
    (void)spool_free(inspection->spool);
    capture_free(&inspection->capture);
    free(inspection);
}
