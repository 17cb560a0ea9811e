#include "graph/tallies.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "profile/store.h"

static const struct {
    tld_rule rule;
    const char *noun;
    const char *rest;
} faults[TLD_FAULT_COUNT] = {
    [TLD_FAULT_NO_NETWORK] = {TLD_RULE_NO_NETWORK, "execution",
                              "of an inference or workload with no network: if it was loaded "
                              "before the recorder acknowledged, start the recorder first; if "
                              "not, a packet was lost or a byte changed"},
    [TLD_FAULT_BACKWARDS] = {TLD_RULE_END_BEFORE_START, "span",
                             "with an end before its start, left out: the capture is corrupt or "
                             "mixes two clocks; record it again"},
    [TLD_FAULT_UNFINISHED_INFERENCE] = {TLD_RULE_UNFINISHED_INFERENCE, "unfinished inference",
                                        "left out, layers and all: a start or an end is missing, "
                                        "as when the application is killed, the capture is cut or "
                                        "packets are lost"},
    [TLD_FAULT_GAPPED] = {TLD_RULE_UNFINISHED_INFERENCE, "incomplete inference",
                          "left out, layers and all: some workloads' times are missing, so "
                          "packets were lost or a byte changed"},
    [TLD_FAULT_IMPOSSIBLE] = {TLD_RULE_IMPOSSIBLE_TIME, "inference",
                              "left out, layers and all: a workload lies outside its inference, "
                              "so a timestamp is wrong"},
    [TLD_FAULT_UNFINISHED_SPAN] = {TLD_RULE_UNFINISHED_SPAN, "unfinished span",
                                   "left out: a start or an end is missing, as when the capture "
                                   "ends early or packets are lost"},
    [TLD_FAULT_UNDECLARED_WORKLOAD] = {TLD_RULE_UNDECLARED_WORKLOAD, "execution",
                                       "of a workload that is never declared and is no exported "
                                       "output: the packet that declared it was lost, or a byte "
                                       "changed; its time is unattributed"},
};

static void count(tld_tally *tally, const tld_node *node)
{
    if (tally->count++ == 0)
        tally->offset = tld_node_offset(node);
}

void tld_count_fault(tld_tallies *tallies, tld_fault fault, const tld_node *node)
{
    count(&tallies->faults[fault], node);
}

tld_status tld_count_failure(tld_tallies *tallies, const tld_span *span, const tld_node *execution)
{
    const uint64_t place = (uint64_t)span->network << 32 | span->layer;
    if (!tld_map_get(&tallies->failure_by_place, place) &&
        !(TLD_APPEND(tallies->failures, (tld_failure){span->network, span->layer}) &&
          tld_map_put(&tallies->failure_by_place, place, (uint32_t)tallies->failures.count)))
        return TLD_E_MEMORY;
    count(&tallies->failures.at[tld_map_get(&tallies->failure_by_place, place) - 1].tally,
          execution);
    return TLD_OK;
}

static tld_status report_failure(const tld_failure *failure, tld_profile *profile)
{
    const tld_problem_sink sink = tld_problem_sink_of(profile);
    char culprit[TLD_MESSAGE_SIZE / 2] = "a workload of no known layer";
    if (failure->layer != TLD_NONE) {
        const tld_layer *layer = &profile->layers.at[failure->layer];
        (void)snprintf(culprit, sizeof culprit, "layer %s (index %u)", tld_brief(layer->name).text,
                       (unsigned)layer->index);
    }
    return tld_report(&sink, TLD_RULE_FAILED_INFERENCE, failure->tally.offset,
                      "network %u: %" PRIu64 " failed inference%s left out, layers and all: %s "
                      "started and never ended; Arm NN's log says why",
                      (unsigned)profile->networks.at[failure->network].number, failure->tally.count,
                      tld_plural(failure->tally.count), culprit);
}

static tld_status report_half_declared(const tld_node *node, bool has_run, tld_profile *profile)
{
    const tld_problem_sink sink = tld_problem_sink_of(profile);
    const tld_network *network = &profile->networks.at[node->item];
    return tld_report(
        &sink, TLD_RULE_HALF_DECLARED, tld_node_offset(node),
        "network %u is only half declared: its description stops after %zu layer%s, and %s. The "
        "first suspect is that Arm NN ran out of profiling buffers (BufferExhaustion), so try "
        "again on a quieter machine; the others are a layer name too long for a packet, and %s",
        (unsigned)network->number, network->layer_count, tld_plural(network->layer_count),
        has_run ? "the rest are missing" : "it never ran, so check what LoadNetwork returned",
        has_run ? "lost or damaged packets" : "a capture that ends early");
}

tld_status tld_report_tallies(const tld_tallies *tallies, const tld_graph *graph,
                              tld_profile *profile)
{
    const tld_problem_sink sink = tld_problem_sink_of(profile);
    for (size_t i = 0; i < graph->structure.count; i++) {
        const tld_node *node = &graph->nodes.at[graph->structure.at[i]];
        if (node->flags & TLD_NODE_HALF_DECLARED)
            TLD_TRY(report_half_declared(node, tld_history_of(graph, node)->has_run, profile));
    }
    for (size_t i = 0; i < tallies->failures.count; i++)
        TLD_TRY(report_failure(&tallies->failures.at[i], profile));
    for (tld_fault fault = 0; fault < TLD_FAULT_COUNT; fault++) {
        const tld_tally *tally = &tallies->faults[fault];
        if (tally->count > 0)
            TLD_TRY(tld_report(&sink, faults[fault].rule, tally->offset, "%" PRIu64 " %s%s %s",
                               tally->count, faults[fault].noun, tld_plural(tally->count),
                               faults[fault].rest));
    }
    return TLD_OK;
}

void tld_tallies_free(tld_tallies *tallies)
{
    free(tallies->failures.at);
    tld_map_free(&tallies->failure_by_place);
}
