#include "top/monitor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/audit.h"
#include "load/runs.h"
#include "profile/stats.h"
#include "profile/store.h"

/* Work arrives in bursts, so a silence of up to this part of the window is not taken for idling. */
#define GRACE_DIVISOR 10

/* NULL if it was left out, or has ended. */
static struct application *application_of(const struct monitor *monitor, const struct run *run)
{
    for (size_t i = 0; i < monitor->count; i++)
        if (monitor->applications[i]->run == run)
            return monitor->applications[i];
    return NULL;
}

static void mark_loss(struct application *application)
{
    application->has_losses = application->feed->monitor->damaged = true;
    window_mark(&application->window, FLAW_LOSS);
}

static void check_for_loss(struct application *application)
{
    const uint64_t missing = audit_missing_so_far(application->run->audit);
    if (missing > application->missing)
        mark_loss(application);
    application->missing = missing;
}

static bool is_damage(const tld_problem *problem)
{
    return problem->severity == TLD_ERROR &&
           tld_rule_topic(tld_rule_of(problem)) == TLD_ABOUT_INPUT;
}

static struct monitor *monitor_of(const struct run *run)
{
    return ((struct feed *)run->capture->request->user)->monitor;
}

/* Work is taken in some time after it comes, and counter samples may go on arriving meanwhile. */
static tld_status take_packet(void *run, const tld_packet *packet)
{
    struct application *application = application_of(monitor_of(run), run);
    if (application && packet->kind == TLD_PACKET_MESSAGES)
        application->last_messages = application->feed->arrival;
    return TLD_OK;
}

/* The log passes on only the first few problems of a rule, but each one spoils a window. */
static tld_status take_stream_problem(void *run, const tld_problem *problem)
{
    const struct monitor *monitor = monitor_of(run);
    struct application *application = application_of(monitor, run);
    if (application && !monitor->stopped && is_damage(problem))
        mark_loss(application);
    return TLD_OK;
}

static tld_status take_work(void *user, const tld_profile *profile)
{
    struct application *application = user;
    struct feed *feed = application->feed;
    if (feed->monitor->stopped)
        return TLD_OK;
    check_for_loss(application);
    if (profile->inferences.count > 0 || profile->spans.count > 0)
        application->heard = application->last_messages;
    feed->lacks_networks |= profile->inferences.count > 0 && profile->layers.count == 0;
    return window_add(&application->window, profile);
}

static tld_status ignore_work(void *user, const tld_profile *profile)
{
    (void)user;
    (void)profile;
    return TLD_OK;
}

static tld_status update_figures(struct application *application, uint64_t idle)
{
    const tld_metadata *metadata = &application->run->stream.metadata;
    application->pid = metadata->pid;
    (void)snprintf(application->process, sizeof application->process, "%s",
                   metadata->process ? metadata->process : "");
    return figures_update(&application->figures, &application->window, idle,
                          application->run->profile);
}

static tld_status end_application(struct application *application)
{
    const tld_status status = update_figures(application, 0);
    window_clear(&application->window);
    application->activity = ENDED;
    application->heard = application->feed->arrival;
    application->feed = NULL;
    application->run = NULL;
    return status;
}

static void forget(struct monitor *monitor, size_t place)
{
    figures_free(&monitor->applications[place]->figures);
    free(monitor->applications[place]);
    for (monitor->count--; place < monitor->count; place++)
        monitor->applications[place] = monitor->applications[place + 1];
}

/* An application that has ended gives way to a new one. */
static bool make_room(struct monitor *monitor)
{
    for (size_t i = 0; i < monitor->count && monitor->count == MOST_APPLICATIONS; i++) {
        if (monitor->applications[i]->activity != ENDED)
            continue;
        monitor->left_out += !monitor->applications[i]->was_shown;
        forget(monitor, i);
    }
    return monitor->count < MOST_APPLICATIONS;
}

static tld_status add_application(struct feed *feed, struct run *run)
{
    struct monitor *monitor = feed->monitor;
    struct application *application = calloc(1, sizeof *application);
    if (!application)
        return TLD_E_MEMORY;
    *application = (struct application){monitor->seen, .feed = feed, .run = run,
                                        .window = {monitor->window_length, &monitor->room},
                                        .heard = feed->arrival};
    monitor->applications[monitor->count++] = application;
    run->profile->watcher = (tld_watcher){take_work, application};
    TLD_TRY(tld_parser_on_packet(run->stream.parser, take_packet, run));
    return tld_parser_on_problem(run->stream.parser, take_stream_problem, run);
}

static tld_status start_run(void *user, struct run *run)
{
    struct feed *feed = user;
    struct monitor *monitor = feed->monitor;
    if (monitor->seen++ == 0)
        monitor->room = MOST_TALLIES;
    run->profile->keeps = TLD_KEEP_NOTHING;
    run->profile->watcher = (tld_watcher){ignore_work};
    if (make_room(monitor))
        TLD_TRY(add_application(feed, run));
    else
        monitor->left_out++;
    return feed->attach ? feed->attach(feed->user, run->stream.parser) : TLD_OK;
}

static tld_status end_run(void *user, struct run *run)
{
    struct application *application = application_of(((struct feed *)user)->monitor, run);
    return application ? end_application(application) : TLD_OK;
}

static void tell_of_problem(void *user, const struct logged_problem *item)
{
    const struct feed *feed = user;
    struct monitor *monitor = feed->monitor;
    if (monitor->stopped)
        return;
    monitor->damaged |= is_damage(&item->problem);
    if (monitor->on_problem)
        monitor->on_problem(NULL, &feed->capture, item);
}

static tld_status take_input_problem(void *user, const tld_problem *problem)
{
    struct feed *feed = user;
    return problem_log_add(&feed->capture.problems, NULL, problem);
}

void feed_open(struct feed *feed, const char *name)
{
    feed->request = (struct request){NEED_PROFILE, .all_streams = true, .attach = start_run,
                                     .take_run = end_run, .user = feed};
    feed->capture = (struct capture){name, &feed->request,
                                     .problems = {.listener = tell_of_problem, .user = feed}};
    feed->receiver = runs_receiver(&feed->capture);
    feed->receiver.problems = (tld_problem_sink){take_input_problem, feed};
}

void feed_mark(struct feed *feed, enum flaw flaw)
{
    for (size_t i = 0; i < feed->monitor->count; i++)
        if (feed->monitor->applications[i]->feed == feed)
            window_mark(&feed->monitor->applications[i]->window, flaw);
}

tld_status feed_close(struct feed *feed)
{
    struct monitor *monitor = feed->monitor;
    runs_close_connections(&feed->capture);
    tld_status status = runs_finish(&feed->capture);
    for (size_t i = 0; i < monitor->count; i++)
        if (monitor->applications[i]->feed == feed &&
            end_application(monitor->applications[i]) != TLD_OK)
            status = TLD_E_MEMORY;
    capture_free(&feed->capture);
    return status;
}

static tld_status update(struct application *application, uint64_t now)
{
    const struct window *window = &application->window;
    const uint64_t grace = window->length / GRACE_DIVISOR;
    TLD_TRY(tld_profile_catch_up(application->run->profile));
    check_for_loss(application);
    application->quiet = now - application->heard;
    if (application->feed->is_history) {
        application->activity = ENDED;
        return update_figures(application, 0);
    }
    const uint64_t idle = tld_subtract_capped(application->quiet, grace);
    application->activity = !window->started ? STARTING : idle < window->length ? RUNNING : IDLE;
    return update_figures(application, idle);
}

tld_status monitor_update(struct monitor *monitor, uint64_t now)
{
    for (size_t i = monitor->count; i-- > 0;) {
        struct application *application = monitor->applications[i];
        if (application->run)
            TLD_TRY(update(application, now));
        else if (!application->was_shown)
            application->was_shown = true;
        else if (now - application->heard >= monitor->window_length && i + 1 < monitor->count)
            forget(monitor, i);
    }
    return TLD_OK;
}

void monitor_free(struct monitor *monitor)
{
    while (monitor->count > 0)
        forget(monitor, 0);
}
