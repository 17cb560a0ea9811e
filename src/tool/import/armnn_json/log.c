#include "import/armnn_json/log.h"

#include <ctype.h>
#include <string.h>

/* Where the next document opens, or NULL. */
static const char *find_document(const char *text, const char *end)
{
    static const char root[] = "\"ArmNN\"";
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), root, strlen(root))); at++) {
        const char *before = at;
        const char *after = at + strlen(root);
        while (before > text && isspace((unsigned char)before[-1]))
            before--;
        while (after < end && isspace((unsigned char)*after))
            after++;
        if (before > text && before[-1] == '{' && (after == end || *after == ':'))
            return before - 1;
    }
    return NULL;
}

bool armnn_json_probe(struct source *source)
{
    const char *text = (const char *)source->peeked.at;
    return find_document(text, text + source->peeked.count) != NULL;
}

#ifndef HAVE_JSON_C

tld_status armnn_json_import(struct source *source, tld_profile *profile,
                             const tld_problem_sink *problems)
{
    (void)source;
    (void)profile;
    return refuse_input(problems, TLD_RULE_BAD_JSON,
                        "is a JSON profile, and this tldecode was built without json-c");
}

#else

#include <stdlib.h>

#include "base/array.h"
#include "base/map.h"
#include "base/number.h"
#include "import/armnn_json/network.h"
#include "import/armnn_json/parse.h"

struct log {
    const tld_problem_sink *problems;
    const char *at; /* lines are counted up to here */
    size_t line;
    uint64_t load_time; /* this and the next are from the log since the last document */
    uint64_t optimize_time;
    TLD_ARRAY(struct json_network) networks;
    tld_map by_identity; /* the index plus one */
};

/* ExecuteNetwork logs lines such as "Info: Optimization time: 6.14 ms". */
static void scan_time(const char *text, const char *end, const char *phrase, uint64_t *time)
{
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), phrase, strlen(phrase)));) {
        at += strlen(phrase);
        char value[TLD_NUMBER_SIZE] = "";
        memcpy(value, at, TLD_MIN(sizeof value - 1, (size_t)(end - at)));
        char *unit_end = strchr(value, 's');
        uint64_t parsed;
        if (unit_end)
            unit_end[1] = '\0';
        if (unit_end && tld_parse_duration(value, &parsed))
            *time = parsed;
    }
}

static void pass_over(struct log *log, const char *end)
{
    scan_time(log->at, end, "Network loading time: ", &log->load_time);
    scan_time(log->at, end, "Optimization time: ", &log->optimize_time);
    log->line += json_count_lines(log->at, end);
    log->at = end;
}

/* A document that is printed after each inference grows, and the last has it all. */
static tld_status keep(struct log *log, struct json_network network)
{
    const uint64_t identity = json_network_identity(network.inferences, (uintptr_t)log);
    const uint32_t earlier = tld_map_get(&log->by_identity, identity);
    if (earlier) {
        json_object_put(log->networks.at[earlier - 1].inferences);
        log->networks.at[earlier - 1].inferences = network.inferences;
    } else if (!TLD_APPEND(log->networks, network)) {
        return TLD_E_MEMORY;
    }
    json_object_get(network.inferences);
    return earlier || tld_map_put(&log->by_identity, identity, (uint32_t)log->networks.count)
               ? TLD_OK
               : TLD_E_MEMORY;
}

static tld_status refuse(const struct log *log, size_t line, const char *cause)
{
    return tld_report(log->problems, TLD_RULE_BAD_JSON, TLD_NO_OFFSET, "line %zu: %s", line, cause);
}

static tld_status take_document(struct log *log, json_object *root)
{
    struct json_network network = {NULL, log->load_time, log->optimize_time};
    log->load_time = log->optimize_time = 0;
    bool any = false;
    struct json_member member;
    for (json_members(&member, root); json_next_member(&member);) {
        if (json_is_labelled(member.key, "loaded_network_measurements"))
            network.load_time = json_first_wall_time(member.value);
        if (json_is_labelled(member.key, "optimize_measurements"))
            network.optimize_time = json_first_wall_time(member.value);
    }
    for (json_members(&member, root); json_next_member(&member);) {
        if (!json_is_labelled(member.key, "inference_measurements"))
            continue;
        if (json_object_object_get(member.value, "raw") || !strchr(member.key, '#'))
            return refuse(log, log->line,
                          "this profile has the layout from before Arm NN 19.11, whose repeated "
                          "keys would lose layers; profile with a later release");
        network.inferences = member.value;
        TLD_TRY(keep(log, network));
        any = true;
    }
    return any ? TLD_OK
               : refuse(log, log->line,
                        "this profile has no inference_measurements; enable the profiler before an "
                        "inference, and print it after");
}

static tld_status read_documents(struct log *log, const char *end)
{
    for (const char *start = find_document(log->at, end), *next; start; start = next) {
        next = find_document(start + 1, end);
        pass_over(log, start);
        struct json_failure failure;
        json_object *document = json_parse_document(start, next ? next : end, &failure);
        const tld_status status =
            document ? take_document(log, json_object_object_get(document, "ArmNN"))
                     : refuse(log, log->line + failure.lines, failure.cause);
        json_object_put(document);
        TLD_TRY(status);
    }
    return log->networks.count > 0 ? TLD_OK : E_REFUSED;
}

tld_status armnn_json_import(struct source *source, tld_profile *profile,
                             const tld_problem_sink *problems)
{
    struct log log = {problems, (const char *)source->peeked.at, 1};
    tld_status status = read_documents(&log, log.at + source->peeked.count);
    for (size_t i = 0; i < log.networks.count; i++) {
        if (status == TLD_OK)
            status = json_add_network(profile, &log.networks.at[i]);
        json_object_put(log.networks.at[i].inferences);
    }
    free(log.networks.at);
    tld_map_free(&log.by_identity);
    return status;
}

#endif
