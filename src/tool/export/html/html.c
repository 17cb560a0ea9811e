/* The HTML report: one page that needs nothing else, and reads the same without its script. */
#include <inttypes.h>
#include <stdlib.h>

#include "export/exports.h"
#include "export/html/counter.h"
#include "export/html/kernels.h"
#include "export/html/latency.h"
#include "export/html/summary.h"
#include "export/html/tables.h"
#include "export/html/timeline.h"
#include "export/markup.h"
#include "profile/ranking.h"
#include "tables/counters.h"

/* local.mk makes these includes. The script only sorts the tables. */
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
    html_left_out(out, shown, notes->items.count, "note", "");
}

/* With one network, the page needs no heading for it. */
static void put_heading(const struct html_section *section, const char *tag)
{
    if (section->network_count == 1)
        return;
    if (section->network->number == 0)
        tld_putf(section->out, "<%s>Regions outside any network</%s>\n", tag, tag);
    else
        tld_putf(section->out, "<%s>Network %" PRIu32 "</%s>\n", tag, section->network->number,
                 tag);
}

static void put_summaries(struct html_section section)
{
    for (size_t i = 0; i < section.network_count; i++) {
        section.network = &section.profile->networks.at[i];
        if (section.network->number == 0)
            continue;
        put_heading(&section, "h3");
        html_summary(&section);
    }
}

static tld_status put_section(const struct html_section *section)
{
    tld_writer *out = section->out;
    tld_put(out, "<section>\n");
    put_heading(section, "h2");
    TLD_TRY(html_operators(section));
    TLD_TRY(html_layers(section));
    if (section->network->latency.count > 1 && !section->profile->traits.is_summary) {
        tld_put(out, "<div class=pair>\n");
        TLD_TRY(html_latency(section));
        TLD_TRY(html_distribution(section));
        tld_put(out, "</div>\n");
    }
    if (!section->profile->traits.is_summary)
        TLD_TRY(html_timelines(section));
    TLD_TRY(html_tail(section));
    TLD_TRY(html_kernels(section));
    TLD_TRY(html_stages(section));
    tld_put(out, "</section>\n");
    return TLD_OK;
}

static tld_status put_sections(struct html_section section)
{
    const tld_profile *profile = section.profile;
    tld_id *ranked = tld_rank_layers(profile, tld_typical_weight);
    tld_status status = ranked ? TLD_OK : TLD_E_MEMORY;
    section.ranked = ranked;
    for (size_t i = 0; i < section.network_count && status == TLD_OK; i++) {
        section.network = &profile->networks.at[i];
        status = put_section(&section);
        section.ranked += section.network->layer_count;
    }
    html_left_out(section.out, section.network_count, profile->networks.count, "network", "");
    free(ranked);
    return status;
}

static tld_status put_counters(const struct html_section *section)
{
    tld_writer *out = section->out;
    size_t telling = 0;
    for (size_t i = 0; i < section->profile->series.count; i++) {
        const tld_series *series = &section->profile->series.at[i];
        if (!counter_says_something(series) || series->point_count == 0)
            continue;
        if (telling == 0)
            tld_put(out, "<section><h2>Counters</h2>\n<div class=pair>\n");
        if (telling++ < HTML_MAX_COUNTERS)
            TLD_TRY(html_counter(section, series));
    }
    if (telling > 0)
        tld_put(out, "</div></section>\n");
    html_left_out(out, HTML_MAX_COUNTERS, telling, "counter", "");
    return TLD_OK;
}

tld_status write_html(tld_writer *out, const struct results *results)
{
    const tld_profile *profile = results->run->profile;
    const struct html_section page = {out, results, profile,
                                      TLD_MIN(profile->networks.count, HTML_MAX_NETWORKS)};
    put_head(out, results->run->capture->name);
    tld_put(out, "<body>\n");
    put_header(out, results->run);
    put_summaries(page);
    if (page.network_count == 0)
        tld_put(out, "<p>This capture holds no network and no region.</p>\n");
    put_notes(out, &results->run->capture->problems);
    TLD_TRY(put_sections(page));
    TLD_TRY(put_counters(&page));
    tld_putf(out, "<footer>Made by tldecode %s</footer>\n<script>\n", tld_version());
    tld_put_bytes(out, script, sizeof script);
    tld_put(out, "</script>\n</body>\n</html>\n");
    return out->status;
}
