#include "export/html/summary.h"

#include <inttypes.h>

#include "base/text.h"
#include "export/markup.h"

static void put_tile(tld_writer *out, const char *name, uint64_t value, tld_number_text text)
{
    tld_putf(out, "<div><dt>%s</dt><dd data-value=%" PRIu64 ">%s</dd></div>\n", name, value,
             text.text);
}

static void put_time_tile(tld_writer *out, const char *name, uint64_t time)
{
    if (time != TLD_NOT_GIVEN)
        put_tile(out, name, time, tld_duration_text(time));
}

static void put_count_tile(tld_writer *out, const char *name, uint64_t count)
{
    if (count > 0)
        tld_putf(out, "<div><dt>%s</dt><dd>%" PRIu64 "</dd></div>\n", name, count);
}

static void put_latency(tld_writer *out, const tld_profile *profile, const tld_network *network)
{
    const tld_stats *latency = &network->latency;
    if (latency->count == 0) {
        tld_put(out, "<div><dt>Latency</dt><dd>unknown</dd></div>\n");
        return;
    }
    const bool has_several = latency->count > 1 || profile->traits.lacks_counts;
    put_time_tile(out, has_several ? "Median latency" : "Latency", latency->median);
    if (has_several && profile->traits.is_summary)
        put_time_tile(out, "Mean latency", latency->mean);
    if (has_several) {
        put_time_tile(out, "p95", latency->p95);
        put_time_tile(out, "p99", network->p99);
        put_time_tile(out, "Fastest", latency->min);
        put_time_tile(out, "Slowest", latency->max);
    }
    put_time_tile(out, "Overhead", network->median_overhead);
}

static void put_tiles(tld_writer *out, const tld_profile *profile, const tld_network *network)
{
    const uint64_t inferences = network->latency.count + network->asynchronous;
    tld_put(out, "<dl class=tiles>\n");
    put_latency(out, profile, network);
    if (network->unattributed > 0)
        put_time_tile(out, "Unattributed", network->unattributed / TLD_MAX(inferences, 1));
    if (network->macs > 0)
        put_tile(out, "MACs", network->macs, tld_amount_text(network->macs));
    put_count_tile(out, "Inferences", profile->traits.lacks_counts ? 0 : network->latency.count);
    put_count_tile(out, "Asynchronous inferences", network->asynchronous);
    put_count_tile(out, "Failed inferences", network->failed);
    put_count_tile(out, "Unfinished inferences", network->unfinished);
    put_count_tile(out, "Unfinished spans", network->unfinished_spans);
    tld_put(out, "</dl>\n");
}

/* The backend of every layer that has one, or NULL if they differ. */
static const char *only_backend(const struct html_section *section)
{
    const char *only = NULL;
    for (size_t i = 0; i < section->network->layer_count; i++) {
        const char *backend = section->profile->layers.at[section->network->layers[i]].backend;
        if (backend && only && !tld_same_text(backend, only))
            return NULL;
        only = backend ? backend : only;
    }
    return only;
}

static void say_contents(const struct html_section *section)
{
    const tld_network *network = section->network;
    const size_t layers = network->layer_count - network->region_count;
    const char *backend = only_backend(section);
    tld_writer *out = section->out;
    if (network->name) {
        html_text(out, network->name, HTML_LINE_BYTES);
        tld_put(out, ". ");
    }
    if (layers > 0) {
        tld_putf(out, "%zu layer%s%s", layers, tld_plural(layers), backend ? " on " : "");
        html_text(out, backend ? backend : "", HTML_WORD_BYTES);
        tld_put(out, ". ");
    }
    if (network->optimize_time > 0)
        tld_putf(out, "Optimized in %s. ", tld_duration_text(network->optimize_time).text);
    if (network->load_time > 0)
        tld_putf(out, "Loaded in %s. ", tld_duration_text(network->load_time).text);
}

static void say_what_counts(const struct html_section *section)
{
    const tld_network *network = section->network;
    size_t skipped = 0;
    for (size_t i = 0; i < network->inference_count; i++)
        skipped += section->profile->inferences.at[network->inferences[i]].skipped;
    if (skipped > 0)
        tld_putf(section->out, "Skipped as warm-up: %zu inference%s. ", skipped,
                 tld_plural(skipped));
    if (section->profile->traits.is_summary || network->overhead == TLD_NOT_GIVEN)
        return; /* a note says what the input lacks */
    if (network->latency.count > 0)
        tld_put(section->out, "Overhead is the time of one inference in which no layer runs.");
    else if (network->inference_count > 0)
        tld_put(section->out, "No inference was measured.");
    else
        tld_put(section->out, "No inference was recorded.");
}

void html_summary(const struct html_section *section)
{
    put_tiles(section->out, section->profile, section->network);
    tld_put(section->out, "<p class=aside>");
    say_contents(section);
    say_what_counts(section);
    tld_put(section->out, "</p>\n");
}
