#include "export/overview/lead.h"

#include <inttypes.h>

#include "base/text.h"
#include "export/exports.h"
#include "profile/store.h"
#include "table/display.h"

enum {
    MOST_BACKENDS = 4,
    ENOUGH_FOR_P99 = 100 /* inferences; with fewer, it is all but the maximum */
};

void sentence_add(struct sentence *sentence, const char *format, ...)
{
    char phrase[TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(phrase, sizeof phrase, format);
    const bool markdown = sentence->style->format == TLD_FORMAT_MARKDOWN;
    const size_t width = markdown ? 0 : sentence->style->width;
    const bool breaks = width && sentence->used + strlen(phrase) + strlen(", ,") > width;
    if (sentence->used > 0) {
        tld_put(sentence->out, breaks ? ",\n  " : ", ");
        sentence->used = (breaks ? 0 : sentence->used) + strlen(", ");
    }
    tld_put_prose(sentence->out, phrase, markdown);
    sentence->used += strlen(phrase);
}

void sentence_end(struct sentence *sentence)
{
    /* Markdown would run two lines together, but for the spaces. */
    if (sentence->used > 0)
        tld_put(sentence->out, sentence->style->format == TLD_FORMAT_MARKDOWN ? "  \n" : "\n");
    sentence->used = 0;
}

size_t count_networks(const tld_profile *profile)
{
    return profile->networks.count - (profile->region_group != TLD_NONE);
}

/* Returns how many it found: the first few, in the order of the layers. */
static size_t find_backends(const tld_profile *profile, const tld_network *network,
                            const char *backends[MOST_BACKENDS])
{
    size_t count = 0;
    for (size_t i = 0; i < network->layer_count && count < MOST_BACKENDS; i++) {
        const char *backend = profile->layers.at[network->layers[i]].backend;
        size_t known = 0;
        while (known < count && !tld_same_text(backends[known], backend))
            known++;
        if (backend && known == count)
            backends[count++] = backend;
    }
    return count;
}

bool has_several_backends(const tld_profile *profile, const tld_network *network)
{
    const char *backends[MOST_BACKENDS];
    return find_backends(profile, network, backends) > 1;
}

static void say_summary(struct sentence *sentence, const tld_profile *profile,
                        const tld_stats *latency, const char *subject)
{
    sentence_add(sentence, "%s: mean %s", subject, tld_duration_text(latency->mean).text);
    if (latency->median != TLD_NOT_GIVEN) {
        sentence_add(sentence, "median %s", tld_duration_text(latency->median).text);
        sentence_add(sentence, "min %s", tld_duration_text(latency->min).text);
        sentence_add(sentence, "max %s", tld_duration_text(latency->max).text);
    }
    if (!profile->traits.lacks_counts)
        sentence_add(sentence, "over %" PRIu64 " inference%s", latency->count,
                     tld_plural(latency->count));
}

static void say_latency(struct sentence *sentence, const tld_profile *profile,
                        const tld_network *network, const char *subject)
{
    const tld_stats *latency = &network->latency;
    if (latency->count == 0) {
        sentence_add(sentence, "%s: unknown", subject);
        sentence_add(sentence, network->inference_count == 0 && !profile->traits.is_summary
                                   ? "as no inference ran"
                                   : "as no inference was measured");
    } else if (profile->traits.is_summary) {
        say_summary(sentence, profile, latency, subject);
    } else if (latency->count == 1) {
        sentence_add(sentence, "%s: %s", subject, tld_duration_text(latency->median).text);
        sentence_add(sentence, "from just 1 inference");
    } else {
        const bool has_p99 = latency->count >= ENOUGH_FOR_P99;
        sentence_add(sentence, "%s: median %s", subject, tld_duration_text(latency->median).text);
        sentence_add(sentence, "p95 %s", tld_duration_text(latency->p95).text);
        sentence_add(sentence, has_p99 ? "p99 %s" : "max %s",
                     tld_duration_text(has_p99 ? network->p99 : latency->max).text);
        sentence_add(sentence, "over %" PRIu64 " inferences", latency->count);
    }
    sentence_end(sentence);
}

static void say_layers(struct sentence *sentence, const tld_profile *profile,
                       const tld_network *network)
{
    const char *backends[MOST_BACKENDS];
    const size_t backend_count = find_backends(profile, network, backends);
    const size_t layers = network->layer_count - network->region_count;
    char where[TLD_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < backend_count; i++) {
        const size_t used = strlen(where);
        (void)snprintf(where + used, sizeof where - used, " %s %.24s", i ? "and" : "on",
                       i + 1 < MOST_BACKENDS ? backends[i] : "more");
    }
    if (layers == 0)
        sentence_add(sentence, "No layer is declared");
    else
        sentence_add(sentence, "%zu layer%s%s", layers, tld_plural(layers), where);
}

static void say_contents(struct sentence *sentence, const tld_profile *profile,
                         const tld_network *network)
{
    say_layers(sentence, profile, network);
    if (network->name)
        sentence_add(sentence, "in %s", network->name);
    if (network->macs > 0)
        sentence_add(sentence, "%s MACs", tld_amount_text(network->macs).text);
    if (network->latency.count > 0 && network->median_overhead != TLD_NOT_GIVEN)
        sentence_add(sentence, "overhead %s", tld_duration_text(network->median_overhead).text);
    if (network->load_time > 0)
        sentence_add(sentence, "load %s", tld_duration_text(network->load_time).text);
    if (network->optimize_time > 0)
        sentence_add(sentence, "optimize %s", tld_duration_text(network->optimize_time).text);
    sentence_end(sentence);
}

bool write_report_lead(tld_writer *out, const struct results *results)
{
    const tld_profile *profile = results->run->profile;
    struct sentence sentence = {out, results->selection};
    for (size_t i = 0; i < profile->networks.count; i++) {
        const tld_network *network = &profile->networks.at[i];
        char subject[TLD_NUMBER_SIZE] = "Latency";
        if (i == profile->region_group)
            continue;
        if (count_networks(profile) > 1)
            (void)snprintf(subject, sizeof subject, "Network %" PRIu32, network->number);
        say_latency(&sentence, profile, network, subject);
        say_contents(&sentence, profile, network);
    }
    const bool has_networks = count_networks(profile) > 0;
    if (has_networks && results->notes->items.count > 0 &&
        results->selection->format == TLD_FORMAT_MARKDOWN)
        tld_put_char(out, '\n');
    return write_notes(out, results, TLD_NOTE) || has_networks;
}
