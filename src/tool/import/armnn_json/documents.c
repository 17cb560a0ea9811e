#include "import/armnn_json/documents.h"

#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "import/armnn_json/braces.h"
#include "import/armnn_json/extract.h"
#include "import/armnn_json/graph.h"
#include "import/armnn_json/log_times.h"
#include "import/armnn_json/lookalike.h"
#include "import/armnn_json/network.h"
#include "import/armnn_json/parse.h"
#include "import/armnn_json/runs.h"
#include "profile/store.h"

enum {
    MOST_DOCUMENTS = 100000,
    /* Arm NN spends about 20 bytes on a value, and a minified profile about 12. */
    LEAST_BYTES_PER_VALUE = 10,
    VALUES_OF_ANY_SIZE = 4000000
};

/* A network waits as a skeleton, which is a tenth the size of json-c's objects. */
struct document {
    struct json_skeleton skeleton;
    struct preparation logged;
    size_t line;
    bool is_empty;
};

struct log {
    const tld_problem_sink *problems;
    struct slice text;
    const char *counted; /* the lines are counted up to here */
    size_t line;
    size_t documents;
    size_t values_left;
    bool is_for_details; /* so a document needs no times */
    TLD_ARRAY(struct document) kept;
    tld_map by_identity; /* the index plus one */
};

static size_t line_of(struct log *log, const char *at)
{
    for (const char *end; log->counted < at; log->counted = end ? end + 1 : at) {
        end = memchr(log->counted, '\n', (size_t)(at - log->counted));
        log->line += end != NULL;
    }
    while (log->counted > at)
        log->line -= *--log->counted == '\n';
    return log->line;
}

/* Reports a document that cannot be read, which does not stop the others. */
static tld_status reject(struct log *log, const char *at, const char *cause)
{
    return tld_report(log->problems, TLD_RULE_BAD_JSON, TLD_NO_OFFSET, "line %zu: %s",
                      line_of(log, at), cause);
}

static tld_status refuse_past(struct log *log, const char *at, int limit, const char *what)
{
    return refuse_input(log->problems, TLD_RULE_LIMIT, "line %zu: passes the limit of %d %s",
                        line_of(log, at), limit, what);
}

static const char cut_short[] = "the JSON is cut short: the document ends before it is closed";

static tld_status explain(struct log *log, const struct json_sifted *sifted)
{
    const size_t line = line_of(log, sifted->stop);
    switch (sifted->fit) {
    case JSON_MISFIT:
        return reject(log, sifted->stop,
                      sifted->is_cut ? cut_short
                                     : "broken JSON: this line cannot follow those before it; if a "
                                       "log lost or mixed up lines, print the profile to a file of "
                                       "its own");
    case JSON_COMMAS:
        return reject(log, sifted->stop,
                      "the numbers have decimal commas or thousands separators that cannot be told "
                      "from the commas between them; give the profile as Arm NN printed it, or "
                      "run the application with LC_ALL=C");
    case JSON_TOO_DEEP:
        return tld_report(log->problems, TLD_RULE_BAD_JSON, TLD_NO_OFFSET,
                          "line %zu: the JSON is nested deeper than the limit of %d", line,
                          JSON_DEEPEST);
    case JSON_TOO_LARGE:
        return refuse_input(log->problems, TLD_RULE_LIMIT,
                            "line %zu: passes the limit of %d members or %d MiB for a JSON "
                            "document, apart from its times",
                            line, JSON_MOST_MEMBERS, JSON_LARGEST_SKELETON >> 20);
    case JSON_ARRAY_TOO_LONG:
        return refuse_past(log, sifted->stop, JSON_LONGEST_ARRAY,
                           "values in a JSON array; profile fewer inferences");
    case JSON_TOO_DENSE:
        return refuse_input(log->problems, TLD_RULE_LIMIT,
                            "line %zu: passes the limit of %d values, or one for every %d bytes "
                            "of text if that is more; profile fewer inferences",
                            line, VALUES_OF_ANY_SIZE, LEAST_BYTES_PER_VALUE);
    case JSON_FITS:
    case JSON_NO_MEMORY:
        break;
    }
    return TLD_E_MEMORY;
}

static json_object *find_event(json_object *root, const char *label)
{
    struct json_member member;
    for (json_members(&member, root); json_next_member(&member);)
        if (json_is_labelled(member.key, label))
            return member.value;
    return NULL;
}

static struct preparation preparation_of(json_object *root)
{
    return (struct preparation){
        json_first_wall_time(find_event(root, "loaded_network_measurements")),
        json_first_wall_time(find_event(root, "optimize_measurements"))};
}

static bool has_inference(json_object *root)
{
    struct json_member member;
    for (json_members(&member, find_event(root, "inference_measurements"));
         json_next_member(&member);)
        if (!json_is_labelled(member.key, "Wall clock time") || values_of(member.value).count > 0)
            return true;
    return false;
}

/* Why a document is of no use, or NULL. */
static const char *find_fault(const struct log *log, json_object *root)
{
    if (json_object_object_get(root, "inference_measurements"))
        return "this profile has the layout from before Arm NN 19.08, whose repeated keys would "
               "lose layers; profile with a later release";
    if (find_event(root, "inference_measurements") ||
        (log->is_for_details && json_object_object_get(root, "Graph")))
        return NULL;
    if (json_object_object_get(root, "Graph") && json_object_object_length(root) == 1)
        return "this profile has the network's details only, and no times, so it serves only "
               "beside a capture, as in 'tldecode report --details PROFILE CAPTURE'; for times, "
               "set the details method to DetailsWithEvents, not DetailsOnly, or give "
               "ExecuteNetwork --output-network-details, not --output-network-details-only";
    return "this profile holds no inference, as it has no inference_measurements: the profiler "
           "was not enabled, the profile was printed before any inference, or they ran by "
           "asynchronous execution, which it leaves out";
}

/* The index plus one of the empty document known as `unrun`, or of a new one. 0 without memory. */
static uint32_t make_place(struct log *log, uint64_t unrun, struct preparation logged)
{
    const uint32_t earlier = tld_map_get(&log->by_identity, unrun);
    if (earlier && log->kept.at[earlier - 1].is_empty)
        return earlier;
    return TLD_APPEND(log->kept, (struct document){.logged = logged}) ? (uint32_t)log->kept.count
                                                                      : 0;
}

/*
 * A document that is printed after each inference grows, and the last has it all. One that is
 * printed before any is known by how long its network took to prepare. Takes the skeleton.
 */
static tld_status keep(struct log *log, json_object *root, struct document *document)
{
    const uint64_t seed = (uintptr_t)log;
    const struct preparation own = preparation_of(root);
    const tld_guid first =
        log->is_for_details ? json_first_guid(json_object_object_get(root, "Graph")) : 0;
    const uint64_t unrun = tld_mix(tld_mix(tld_mix(~seed ^ first) ^ own.load) ^ own.optimize);
    const uint64_t identity =
        document->is_empty
            ? unrun
            : json_network_identity(find_event(root, "inference_measurements"), seed);
    const uint32_t earlier = document->is_empty ? 0 : tld_map_get(&log->by_identity, identity);
    const uint32_t number = earlier ? earlier : make_place(log, unrun, document->logged);
    if (number == 0)
        return TLD_E_MEMORY;
    struct document *kept = &log->kept.at[number - 1];
    json_skeleton_free(&kept->skeleton);
    *kept = (struct document){document->skeleton, kept->logged, document->line, document->is_empty};
    document->skeleton = (struct json_skeleton){0};
    json_skeleton_trim(&kept->skeleton);
    return tld_map_put(&log->by_identity, identity, number) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status take_document(struct log *log, const struct json_site *site,
                                struct document *document)
{
    const char *fault;
    json_object *root = json_parse_skeleton(&document->skeleton, &fault);
    if (root)
        fault = find_fault(log, root);
    document->line = line_of(log, site->key);
    document->is_empty = !has_inference(root);
    const tld_status status = fault ? reject(log, site->key, fault) : keep(log, root, document);
    json_object_put(root);
    return status;
}

static tld_status report_doubts(struct log *log, const struct json_sifted *sifted)
{
    if (sifted->doubts == 0)
        return TLD_OK;
    return tld_report(log->problems, TLD_RULE_STRAY_TEXT, TLD_NO_OFFSET,
                      "line %zu: other text is mixed into the profile, and %zu line%s that may "
                      "have been data could not be used as %s; print the profile to a file of its "
                      "own",
                      line_of(log, sifted->doubt), sifted->doubts, tld_plural(sifted->doubts),
                      sifted->doubts == 1 ? "it stands" : "they stand");
}

static tld_status report_fragment(struct log *log, struct slice between)
{
    const char *fragment = find_fragment(between);
    return fragment ? reject(log, fragment, "this is part of a profile whose opening is missing")
                    : TLD_OK;
}

/* `before` is the log since the last document. Leaves `sifted` without its skeleton. */
static tld_status read_document(struct log *log, struct slice before, const struct json_site *site,
                                struct json_sifted *sifted)
{
    if (++log->documents > MOST_DOCUMENTS)
        return refuse_past(log, site->key, MOST_DOCUMENTS, "JSON documents in a file");
    *sifted = json_extract(site, log->values_left);
    struct document document = {sifted->skeleton, read_log_times(before)};
    log->values_left -= document.skeleton.numbers.count;
    tld_status status = sifted->fit ? explain(log, sifted) : report_doubts(log, sifted);
    if (status == TLD_OK && !sifted->fit)
        status = take_document(log, site, &document);
    json_skeleton_free(&document.skeleton);
    return status;
}

static tld_status read_documents(struct log *log)
{
    struct json_sifted last = {.stop = log->text.at};
    struct json_braces braces = {log->text};
    struct json_site next;
    /* Where nothing is a profile, the first "ArmNN" is read, so as to say what it lacks. */
    bool more = json_find_profile_site(log->text, &next) || json_find_site(log->text, &next);
    while (more) {
        struct json_site site = next;
        more = json_find_profile_site((struct slice){site.brace + 1, site.end}, &next);
        site.end = more ? next.key : site.end;
        site.line = TLD_MAX(site.line, last.stop);
        site.braces_pair_up = json_braces_pair_up(&braces, &site);
        const struct slice before = {last.stop, site.key};
        if (!last.fit)
            TLD_TRY(report_fragment(log, before));
        TLD_TRY(read_document(log, before, &site, &last));
    }
    const struct slice after = {last.stop, log->text.end};
    if (!last.fit) {
        const char *opening = json_find_cut_opening(after, &last.prefix);
        TLD_TRY(opening ? reject(log, opening, cut_short) : report_fragment(log, after));
    }
    return log->kept.count > 0 ? TLD_OK : E_REFUSED;
}

static tld_status add_network(const struct log *log, tld_profile *profile,
                              struct document *document)
{
    const char *cause;
    json_object *root = json_parse_skeleton(&document->skeleton, &cause);
    if (!root)
        return TLD_E_MEMORY;
    const struct preparation own = preparation_of(root);
    const struct json_network network = {find_event(root, "inference_measurements"),
                                         own.load ? own.load : document->logged.load,
                                         own.optimize ? own.optimize : document->logged.optimize,
                                         .loading = find_event(root, "loaded_network_measurements"),
                                         .optimizing = find_event(root, "optimize_measurements"),
                                         .graph = json_object_object_get(root, "Graph")};
    const tld_status status = json_add_network(profile, &network);
    json_object_put(root);
    if (status != TLD_OK || !document->is_empty)
        return status;
    return tld_report(log->problems, TLD_RULE_NO_SPANS, TLD_NO_OFFSET,
                      "line %zu: this profile holds no inference: either it was printed before "
                      "any inference, or they ran by asynchronous execution, which it leaves out; "
                      "run them with EnqueueWorkload(), and print it afterwards",
                      document->line);
}

tld_status json_read_documents(tld_bytes text, tld_profile *profile,
                               const tld_problem_sink *problems)
{
    struct log log = {.problems = problems,
                      .text = slice_of_bytes(text),
                      .counted = (const char *)text.at,
                      .line = 1,
                      .values_left =
                          TLD_MAX(text.count / LEAST_BYTES_PER_VALUE, VALUES_OF_ANY_SIZE),
                      .is_for_details = profile->is_for_details};
    tld_status status = read_documents(&log);
    free(text.at);
    for (size_t i = 0; i < log.kept.count; i++) {
        if (status == TLD_OK)
            status = add_network(&log, profile, &log.kept.at[i]);
        json_skeleton_free(&log.kept.at[i].skeleton);
    }
    free(log.kept.at);
    tld_map_free(&log.by_identity);
    return status;
}
