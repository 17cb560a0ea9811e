/* The HTML report: one page that needs nothing else, and reads the same without its script. */
#include <inttypes.h>

#include "export/exports.h"
#include "export/html/charts.h"
#include "export/html/tables.h"
#include "export/html/timeline.h"
#include "export/markup.h"

/* local.mk makes these includes. The script only sorts a layer table when a heading is clicked. */
static const unsigned char style[] = {
#include "src/tool/export/html/report.css.inc"
};
static const unsigned char script[] = {
#include "src/tool/export/html/report.js.inc"
};

static void put_head(tld_writer *out, const char *input)
{
    tld_put(out, "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                 "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                 "style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; "
                 "form-action 'none'\">\n"
                 "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n<title>");
    html_text(out, input, HTML_LINE_BYTES);
    tld_put(out, " – tldecode report</title>\n<style>\n");
    tld_put_bytes(out, style, sizeof style);
    tld_put(out, "</style>\n</head>\n");
}

static void put_fact(tld_writer *out, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    tld_putf(out, "<span>%s <b>", name);
    html_text(out, text, HTML_LINE_BYTES);
    tld_put(out, "</b></span> ");
}

static void put_header(tld_writer *out, const struct run *run)
{
    const tld_metadata *metadata = &run->stream.metadata;
    tld_put(out, "<header><h1>Where the time went</h1>\n<p class=facts>");
    put_fact(out, "Capture", run->capture->name);
    put_fact(out, "Process", metadata->process);
    if (metadata->pid)
        tld_putf(out, "<span>PID <b>%" PRIu32 "</b></span> ", metadata->pid);
    put_fact(out, "Software", metadata->software);
    tld_put(out, "</p></header>\n");
    if (run->capture->problems.damaged)
        tld_put(out, "<p class=\"note banner\" role=alert><b>This capture is damaged.</b> The page "
                     "shows only what could be read; the notes below say what was lost.</p>\n");
}

static void put_notes(tld_writer *out, const struct problem_log *notes)
{
    struct note_cursor cursor = {0};
    const size_t shown = TLD_MIN(notes->items.count, HTML_MAX_NOTES);
    for (size_t i = 0; i < shown; i++) {
        const tld_problem *note = &next_note(notes, &cursor)->problem;
        const bool is_advice =
            note->severity == TLD_NOTE || tld_rule_topic(tld_rule_of(note)) == TLD_ABOUT_ADVICE;
        tld_putf(out, "<p class=\"note %s\"><b>%s</b> ", is_advice ? "advice" : "problem",
                 note->rule);
        html_text(out, note->message, HTML_NOTE_BYTES);
        tld_put(out, "</p>\n");
    }
    html_left_out(out, shown, notes->items.count, "notes");
}

static void put_time_tile(tld_writer *out, const char *name, uint64_t time)
{
    tld_putf(out, "<div><dt>%s</dt><dd data-value=%" PRIu64 ">%s</dd></div>\n", name, time,
             tld_duration_text(time).text);
}

static void put_count_tile(tld_writer *out, const char *name, uint64_t count)
{
    if (count > 0)
        tld_putf(out, "<div><dt>%s</dt><dd>%" PRIu64 "</dd></div>\n", name, count);
}

static void put_summary(tld_writer *out, const tld_network *network)
{
    tld_put(out, "<dl class=tiles>\n");
    if (network->latency.count > 0) {
        put_time_tile(out, "Median latency", network->latency.median);
        put_time_tile(out, "95th percentile", network->latency.p95);
        put_time_tile(out, "Fastest", network->latency.min);
        put_time_tile(out, "Slowest", network->latency.max);
        put_time_tile(out, "Total overhead", network->overhead);
    }
    if (network->unattributed > 0)
        put_time_tile(out, "Unattributed", network->unattributed);
    if (network->optimize_time > 0)
        put_time_tile(out, "Optimizing", network->optimize_time);
    if (network->load_time > 0)
        put_time_tile(out, "Loading", network->load_time);
    put_count_tile(out, "Inferences", network->latency.count);
    put_count_tile(out, "Layers", network->layer_count - network->region_count);
    put_count_tile(out, "Regions", network->region_count);
    put_count_tile(out, "Asynchronous inferences", network->asynchronous);
    put_count_tile(out, "Failed inferences", network->failed);
    put_count_tile(out, "Unfinished inferences", network->unfinished);
    put_count_tile(out, "Unfinished spans", network->unfinished_spans);
    tld_put(out, "</dl>\n");
}

static void explain_summary(const struct html_section *section)
{
    const tld_network *network = section->network;
    size_t skipped = 0;
    for (size_t i = 0; i < network->inference_count; i++)
        skipped += section->profile->inferences.at[network->inferences[i]].skipped;
    tld_put(section->out, "<p class=aside>");
    if (skipped > 0)
        tld_putf(section->out, "Skipped as warm-up: %zu inference%s. ", skipped,
                 tld_plural(skipped));
    if (network->latency.total > 0) {
        tld_put(section->out, "Overhead is time in an inference that no layer accounts for: ");
        tld_put_real(section->out, 100 * (double)network->overhead / (double)network->latency.total,
                     1);
        tld_put(section->out, "% of the whole.");
    }
    tld_put(section->out, "</p>\n");
}

static tld_status put_section(const struct html_section *section)
{
    tld_writer *out = section->out;
    const tld_network *network = section->network;
    if (network->number > 0)
        tld_putf(out, "<section><h2>Network %" PRIu32 "</h2>\n", network->number);
    else
        tld_put(out, "<section><h2>Regions outside any network</h2>\n");
    put_summary(out, network);
    explain_summary(section);
    if (network->layer_count > 0)
        html_layers(section);
    if (network->latency.count > 0) {
        tld_put(out, "<div class=pair>\n");
        TLD_TRY(html_latency(section));
        html_distribution(section);
        tld_put(out, "</div>\n");
        html_timelines(section);
    }
    tld_put(out, "</section>\n");
    return TLD_OK;
}

static tld_status put_networks(tld_writer *out, const struct results *results)
{
    const tld_profile *profile = results->run->profile;
    const size_t shown = TLD_MIN(profile->networks.count, HTML_MAX_NETWORKS);
    if (shown == 0) {
        tld_put(out, "<p class=aside>This capture holds no network.</p>\n");
        return TLD_OK;
    }
    struct rows layers;
    TLD_TRY(rows_open(&layers, &layers_table, results, false));
    struct html_section section = {.out = out,
                                   .profile = profile,
                                   .audit = results->run->audit,
                                   .layers = &layers,
                                   .ranked = layers.ids,
                                   .max_rows = HTML_MAX_ROWS / shown,
                                   .max_slices = HTML_MAX_SLICES / (2 * shown)};
    tld_status status = TLD_OK;
    for (size_t i = 0; i < shown && status == TLD_OK; i++) {
        section.network = &profile->networks.at[i];
        status = put_section(&section);
        section.ranked += section.network->layer_count;
    }
    html_left_out(out, shown, profile->networks.count, "networks");
    return rows_close(&layers) == TLD_OK ? status : TLD_E_MEMORY;
}

static void put_counters(tld_writer *out, const tld_profile *profile)
{
    size_t sampled = 0;
    for (size_t i = 0; i < profile->series.count; i++) {
        const tld_series *series = &profile->series.at[i];
        if (series->point_count == 0)
            continue;
        if (sampled == 0)
            tld_put(out, "<section><h2>Counters</h2>\n<div class=pair>\n");
        if (sampled++ < HTML_MAX_COUNTERS)
            html_counter(out, series);
    }
    if (sampled > 0)
        tld_put(out, "</div></section>\n");
    html_left_out(out, HTML_MAX_COUNTERS, sampled, "counters");
}

tld_status write_html(tld_writer *out, const struct results *results)
{
    const tld_profile *profile = results->run->profile;
    put_head(out, results->run->capture->name);
    tld_put(out, "<body>\n");
    put_header(out, results->run);
    put_notes(out, &results->run->capture->problems);
    TLD_TRY(put_networks(out, results));
    TLD_TRY(html_kernels(out, results));
    put_counters(out, profile);
    tld_putf(out, "<footer>Made by tldecode %s</footer>\n<script>\n", tld_version());
    tld_put_bytes(out, script, sizeof script);
    tld_put(out, "</script>\n</body>\n</html>\n");
    return out->status;
}
