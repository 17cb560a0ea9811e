#include "top/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>

/* Where a note goes, and what it is about: at most "application 2, network 1: ". */
struct subject {
    tld_problem_sink sink;
    char text[64];
};

#define NOTE(subject, rule, format, ...)                                                           \
    tld_report(&(subject)->sink, TLD_RULE_##rule, TLD_NO_OFFSET, "%s" format, (subject)->text,     \
               __VA_ARGS__)

static tld_status keep_note(void *notes, const tld_problem *note)
{
    return problem_log_keep(notes, NULL, note);
}

/* For what is not certain, or is past. */
static tld_status keep_as_warning(void *notes, const tld_problem *note)
{
    tld_problem warning = *note;
    warning.severity = TLD_WARNING;
    return keep_note(notes, &warning);
}

/* `network` is a number, or 0. */
static struct subject subject_of(struct snapshot *snapshot, const struct application *application,
                                 uint32_t network)
{
    struct subject subject = {{keep_note, &snapshot->notes}};
    int used = 0;
    if (snapshot->monitor->seen > 1)
        used = snprintf(subject.text, sizeof subject.text, "application %u%s ", application->number,
                        network ? "," : ":");
    if (network)
        (void)snprintf(subject.text + used, sizeof subject.text - (size_t)used,
                       "network %u: ", (unsigned)network);
    return subject;
}

static tld_status note_flaws(struct subject *subject, const struct application *application)
{
    const unsigned flaws = application->figures.flaws;
    if (flaws & FLAW_NO_ROOM)
        TLD_TRY(NOTE(subject, LIMIT,
                     "the figures leave work out: there is room for about %d running layers",
                     MOST_TALLIES / SLICES));
    if (flaws & FLAW_LOSS)
        return NOTE(subject, LOST_PACKETS, "%s",
                    "data was lost, perhaps in this window, so counts and rates may be too low");
    subject->sink.fn = keep_as_warning;
    if (flaws & FLAW_FULL_SOCKET)
        return NOTE(subject, LOST_PACKETS, "%s",
                    "the socket was full lately, so counts and rates may be too low");
    if (application->has_losses)
        return NOTE(subject, LOST_PACKETS, "%s", "data was lost before this window");
    return TLD_OK;
}

static tld_status note_network(const struct subject *subject, const struct network_figures *network)
{
    if (network->failed > 0)
        TLD_TRY(NOTE(subject, FAILED_INFERENCE, "%" PRIu64 " failed, and %s in no figure",
                     network->failed, network->failed == 1 ? "counts" : "count"));
    if (network->unfinished > 0)
        TLD_TRY(NOTE(subject, UNFINISHED_INFERENCE,
                     "%" PRIu64 " did not arrive whole, and %s in no figure", network->unfinished,
                     network->unfinished == 1 ? "counts" : "count"));
    if (network->asynchronous > 0)
        TLD_TRY(NOTE(subject, ASYNCHRONOUS,
                     "%" PRIu64 " used the asynchronous API, for which Arm NN gives no latency and "
                     "no times for the last layers; shares are of the rest",
                     network->asynchronous));
    if (network->unattributed > 0)
        TLD_TRY(NOTE(subject, UNATTRIBUTED,
                     "%.1f%% of its workloads' time belongs to no known layer",
                     100 * (double)network->unattributed / (double)network->work));
    if (network->on_gpu)
        TLD_TRY(NOTE(subject, GPU_HOST_TIME, "%s",
                     "a GPU layer's time is the host's, to queue the work; the next copy off the "
                     "GPU waits for it all"));
    return TLD_OK;
}

/* Since an inference counts whole when it ends, a window that holds few has a rate that jumps. */
static tld_status note_short_window(struct subject *subject, const struct network_figures *network,
                                    uint64_t window_length)
{
    if (network->latency.median <= window_length / 4)
        return TLD_OK;
    subject->sink.fn = keep_as_warning;
    return NOTE(subject, TOO_FEW_INFERENCES, "%s",
                "an inference takes much of the window, so the rate is rough; raise --window");
}

static tld_status add_application(struct snapshot *snapshot, const struct application *application)
{
    const struct figures *figures = &application->figures;
    struct subject subject = subject_of(snapshot, application, 0);
    TLD_TRY(note_flaws(&subject, application));
    if (figures->networks.count == 0 &&
        !TLD_APPEND(snapshot->networks, (struct network_row){application}))
        return TLD_E_MEMORY;
    for (size_t i = 0; i < figures->networks.count; i++) {
        const struct network_figures *network = &figures->networks.at[i];
        subject = subject_of(snapshot, application, network->number);
        TLD_TRY(note_network(&subject, network));
        TLD_TRY(note_short_window(&subject, network, snapshot->monitor->window_length));
        if (!TLD_APPEND(snapshot->networks, (struct network_row){application, network}))
            return TLD_E_MEMORY;
    }
    for (size_t i = 0; i < figures->layers.count; i++)
        if (!TLD_APPEND(snapshot->layers, (struct layer_row){application, &figures->layers.at[i]}))
            return TLD_E_MEMORY;
    return TLD_OK;
}

/* An application that has ended no longer weighs on the machine, so its layers go last. */
static int compare_layers(const void *left, const void *right)
{
    const struct layer_row *a = left;
    const struct layer_row *b = right;
    const int by_life =
        TLD_ORDER(a->application->activity == ENDED, b->application->activity == ENDED);
    if (by_life != 0)
        return by_life;
    if (a->layer->total != b->layer->total)
        return TLD_ORDER(b->layer->total, a->layer->total);
    return a->application != b->application
               ? TLD_ORDER(a->application->number, b->application->number)
               : TLD_ORDER(a->layer, b->layer);
}

tld_status snapshot_take(struct snapshot *snapshot, struct monitor *monitor, uint64_t now)
{
    snapshot_free(snapshot);
    *snapshot = (struct snapshot){snapshot->number + 1, monitor};
    TLD_TRY(monitor_update(monitor, now));
    for (size_t i = 0; i < monitor->count; i++)
        TLD_TRY(add_application(snapshot, monitor->applications[i]));
    if (snapshot->layers.count > 0)
        qsort(snapshot->layers.at, snapshot->layers.count, sizeof *snapshot->layers.at,
              compare_layers);
    if (monitor->left_out == 0)
        return TLD_OK;
    return tld_report(&(tld_problem_sink){keep_as_warning, &snapshot->notes}, TLD_RULE_LIMIT,
                      TLD_NO_OFFSET, "%u application%s went unshown: there is room for %d",
                      monitor->left_out, tld_plural(monitor->left_out), MOST_APPLICATIONS);
}

void snapshot_free(struct snapshot *snapshot)
{
    free(snapshot->networks.at);
    free(snapshot->layers.at);
    problem_log_free(&snapshot->notes);
}
