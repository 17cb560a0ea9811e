#include "import/compute_library/benchmark.h"

#include "import/armnn_json/site.h"
#include "import/compute_library/document.h"
#include "import/compute_library/pretty.h"
#include "input/text.h"

static bool is_json(struct slice text)
{
    return slice_find(text, "\"tests\"") &&
           (slice_find(text, "\"measurements\"") || slice_find(text, "\"expected_errors\""));
}

bool compute_library_probe(struct source *source)
{
    const struct slice text = slice_of_bytes(source->peeked);
    struct json_site profile; /* of Arm NN's, which says more where a log has both */
    return (is_json(text) || acl_is_pretty(text)) && !json_find_profile_site(text, &profile);
}

static tld_status read_tests(struct acl_reader *reader, struct slice text)
{
    if (!is_json(text))
        return acl_read_pretty(reader, text);
#ifdef HAVE_JSON_C
    return acl_read_json(reader, text);
#else
    return refuse_input(reader->problems, TLD_RULE_BAD_JSON,
                        "is Compute Library's JSON, and this tldecode was built without json-c");
#endif
}

/* Says what the results lack, and how to get it. */
static tld_status advise(const struct acl_reader *reader)
{
    const tld_problem_sink sink = tld_advice_sink_of(reader->profile);
    const tld_traits *traits = &reader->profile->traits;
    if (traits->is_summary)
        TLD_TRY(tld_report(reader->problems, TLD_RULE_NO_SAMPLES, TLD_NO_OFFSET,
                           "the text has no samples, so there are no percentiles or timeline, "
                           "nothing to skip, and layers go by their means%s; "
                           "--log-format=json gives the samples",
                           traits->lacks_counts ? "; with no 'Iterations' line, no counts" : ""));
    if (traits->lacks_starts && reader->profile->spans.count > 0)
        TLD_TRY(tld_report(&sink, TLD_RULE_MISSING_FIGURES, TLD_NO_OFFSET,
                           "the results have no start times, so a timeline lays the layers end "
                           "to end"));
    if (reader->lacks_latency)
        TLD_TRY(tld_report(&sink, TLD_RULE_MISSING_FIGURES, TLD_NO_OFFSET,
                           "for the latency, add WALL_CLOCK_TIMER_MS to --instruments"));
    if (reader->profile->layers.count == 0)
        TLD_TRY(tld_report(&sink, TLD_RULE_MISSING_FIGURES, TLD_NO_OFFSET,
                           "for the layers, add SCHEDULER_TIMER_MS or OPENCL_TIMER_MS to "
                           "--instruments"));
    return TLD_OK;
}

tld_status compute_library_import(struct source *source, tld_profile *profile,
                                  const tld_problem_sink *problems)
{
    if (!profile)
        return TLD_OK;
    struct acl_reader reader = {profile, problems};
    text_make_plain(&source->peeked);
    profile->traits.orders_kernels = true;
    const tld_status status = read_tests(&reader, slice_of_bytes(source->peeked));
    acl_reader_free(&reader);
    TLD_TRY(status);
    if (profile->networks.count == 0)
        return refuse_input(problems, TLD_RULE_UNREADABLE,
                            "is Compute Library's output, with no measurement that can be used; "
                            "run the benchmark with --instruments=WALL_CLOCK_TIMER_MS,"
                            "SCHEDULER_TIMER_MS");
    return advise(&reader);
}
