/* The steps of a trend, as sentences. */
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "compare/plateaus.h"
#include "compare/trend.h"
#include "export/exports.h"
#include "table/display.h"

TLD_PRINTF(3, 4)
static void put_sentence(tld_writer *out, const struct selection *style, const char *format, ...)
{
    char text[2 * TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(text, sizeof text, format);
    if (style->format == TLD_FORMAT_MARKDOWN) {
        tld_put(out, "- ");
        tld_put_prose(out, text, true);
        tld_put_char(out, '\n');
    } else {
        tld_put_char(out, '-');
        tld_put_paragraph(out, text, 1, style->width ? style->width : SIZE_MAX);
    }
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void put_step(tld_writer *out, const struct results *results, const struct step *step,
                     bool pending)
{
    const struct trend *trend = results->trend;
    const struct track *track = step->track;
    const tld_layer *layer = layer_at(trend, track, point_in_run(track, step->run));
    char network[TLD_MESSAGE_SIZE] = "";
    if (track->number > 0 && trend->networks.count > 1)
        (void)snprintf(network, sizeof network, " of network %u", (unsigned)track->number);
    put_sentence(out, results->selection, "%s%s%s %s %s at run %zu (%s): %.2f times%s",
                 pending ? "Pending: " : "", tld_brief(layer->label).text, network,
                 pending ? "looks" : "got", step->ratio > 1 ? "slower" : "faster", step->run + 1,
                 tld_brief(base_name(trend->runs[step->run].file)).text, step->ratio,
                 pending ? ", but it has yet to last." : ", without the drift.");
}

static void put_steps(tld_writer *out, const struct results *results, bool pending)
{
    const step_list *steps = pending ? &results->trend->pending : &results->trend->steps;
    const size_t shown = TLD_MIN(steps->count, MOST_FINDINGS_SHOWN);
    for (size_t i = steps->count - shown; i < steps->count; i++)
        put_step(out, results, &steps->at[i], pending);
    if (shown < steps->count)
        put_sentence(out, results->selection,
                     pending ? "And %zu more pending."
                             : "And %zu earlier; -t steps lists them all.",
                     steps->count - shown);
}

/* How many layers the last run has with this verdict. */
static size_t count_latest(const struct trend *trend, enum verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < trend->layers.count; i++) {
        const struct point *point = point_in_run(&trend->layers.at[i], trend->run_count - 1);
        count += point && point->verdict == verdict;
    }
    return count;
}

/* How many runs give some layer a level, and so can show a step. */
static size_t count_judged_runs(const struct trend *trend)
{
    size_t count = 0;
    for (size_t run = 0; run < trend->run_count; run++) {
        bool has_level = false;
        for (size_t i = 0; i < trend->layers.count && !has_level; i++) {
            const struct point *point = point_in_run(&trend->layers.at[i], run);
            has_level = point && isnormal(point->level);
        }
        count += has_level;
    }
    return count;
}

/* A layer that creeps up, or is slower only in its median or its tail, has no step. */
static size_t count_slower_without_step(const struct trend *trend)
{
    size_t count = 0;
    for (size_t i = 0; i < trend->layers.count; i++) {
        const struct track *track = &trend->layers.at[i];
        const struct point *point = point_in_run(track, trend->run_count - 1);
        count += point && point->verdict == VERDICT_SLOWER && !has_stepped(trend, track);
    }
    return count;
}

static void put_caveats(tld_writer *out, const struct results *results)
{
    const struct trend *trend = results->trend;
    const size_t slower = count_slower_without_step(trend);
    const size_t unjudged_runs = trend->run_count - count_judged_runs(trend);
    if (slower > 0)
        put_sentence(out, results->selection,
                     "Layers with no step, but slower in the last run than in the first: %zu.",
                     slower);
    if (unjudged_runs > 0)
        put_sentence(out, results->selection, "Runs in which no layer could be judged: %zu.",
                     unjudged_runs);
    if (trend->unjudged > 0)
        put_sentence(out, results->selection, "Layers with too few runs to look for steps: %zu.",
                     trend->unjudged);
}

void write_trend_lead(tld_writer *out, const struct results *results)
{
    const struct trend *trend = results->trend;
    const struct selection *style = results->selection;
    put_steps(out, results, false);
    if (trend->run_count <= LASTING_RUNS)
        put_sentence(out, style, "Too few runs to look for steps: that takes %d.",
                     LASTING_RUNS + 1);
    else if (trend->judged == 0)
        put_sentence(out, style,
                     "Steps could not be looked for: no layer has %d runs in which its time can be "
                     "told from the machine's drift.",
                     LASTING_RUNS + 1);
    else if (trend->steps.count == 0)
        put_sentence(out, style,
                     "No step in %zu runs: drift aside, no layer was seen to jump and stay there.",
                     count_judged_runs(trend));
    put_steps(out, results, true);
    if (trend->judged > 0)
        put_caveats(out, results);

    const size_t added = count_latest(trend, VERDICT_ADDED);
    const size_t removed = count_latest(trend, VERDICT_REMOVED);
    const size_t moved = count_latest(trend, VERDICT_OTHER_BACKEND);
    if (added + removed + moved > 0)
        put_sentence(out, style,
                     "Layers since the first run: %zu added, %zu removed, %zu on another backend.",
                     added, removed, moved);
    tld_put_char(out, '\n');
}
