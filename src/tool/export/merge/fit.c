#include "export/merge/fit.h"

#include <stdlib.h>

#include "profile/store.h"

enum {
    CLOSE_NS = 200000,   /* a span may be this much longer than one that it holds, or twice it */
    TOLERANCE_NS = 2000, /* of a converted time */
    ONE_CROSSING_IN = 10 /* inferences, at the most, as when a clock is slewed between readings */
};

/* One of the guest's inferences. */
struct probe {
    uint64_t thread;
    struct extent extent;
    bool is_nested;
    bool is_crossed;
};

struct trial {
    const tld_profile *host;
    bool by_thread;                 /* the two runs name some thread alike; if not, all are 0 */
    TLD_ARRAY(struct probe) probes; /* by thread, and then by start */
    uint64_t checksum;
};

static bool share_a_thread(const tld_profile *a, const tld_profile *b)
{
    for (size_t i = 0; i < a->threads.count; i++)
        if (tld_map_get(&b->thread_by_id, a->threads.at[i].id))
            return true;
    return false;
}

static uint64_t thread_of(const struct trial *trial, const tld_profile *profile,
                          const tld_span *span)
{
    return trial->by_thread && span->thread != TLD_NONE ? profile->threads.at[span->thread].id : 0;
}

static int compare_probes(const void *left, const void *right)
{
    const struct probe *a = left;
    const struct probe *b = right;
    return a->thread != b->thread ? TLD_ORDER(a->thread, b->thread)
                                  : TLD_ORDER(a->extent.start, b->extent.start);
}

static bool is_timed(const tld_inference *inference)
{
    return inference->finished && !inference->asynchronous;
}

static tld_status list_probes(struct trial *trial, const tld_profile *guest,
                              const struct readings *readings)
{
    for (size_t i = 0; i < guest->inferences.count; i++) {
        const tld_span *span = &guest->inferences.at[i].span;
        const struct probe probe = {thread_of(trial, guest, span),
                                    extent_convert(readings, extent_of(span))};
        if (is_timed(&guest->inferences.at[i]) && !TLD_APPEND(trial->probes, probe))
            return TLD_E_MEMORY;
    }
    if (trial->probes.count > 0)
        qsort(trial->probes.at, trial->probes.count, sizeof(struct probe), compare_probes);
    return TLD_OK;
}

/* The last probe on the thread that has started by `time`, or NULL. */
static struct probe *probe_at(const struct trial *trial, uint64_t thread, uint64_t time)
{
    const struct probe key = {thread, {time, time}};
    size_t low = 0;
    for (size_t high = trial->probes.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_probes(&trial->probes.at[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    struct probe *probe = low > 0 ? &trial->probes.at[low - 1] : NULL;
    return probe && probe->thread == thread ? probe : NULL;
}

static bool holds_closely(struct extent outer, struct extent inner)
{
    return outer.start <= inner.start && inner.end <= outer.end &&
           (inner.start - outer.start) + (outer.end - inner.end) <=
               TLD_MAX(inner.end - inner.start, CLOSE_NS);
}

static bool is_clearly_before(uint64_t a, uint64_t b)
{
    return a < b && b - a > TOLERANCE_NS;
}

/* Whether `b` starts within `a` and ends after it. */
static bool runs_out_of(struct extent a, struct extent b)
{
    return is_clearly_before(a.start, b.start) && is_clearly_before(b.start, a.end) &&
           is_clearly_before(a.end, b.end);
}

/* A span of the host is a region, or its own record of an inference, which may be the shorter. */
static void compare(struct trial *trial, const tld_span *span, bool is_region)
{
    const struct extent extent = extent_of(span);
    const uint64_t thread = thread_of(trial, trial->host, span);
    struct probe *const at_ends[] = {probe_at(trial, thread, extent.start),
                                     probe_at(trial, thread, extent.end)};
    for (size_t i = 0; i < TLD_COUNT(at_ends); i++) {
        struct probe *probe = at_ends[i];
        if (!probe)
            continue;
        const bool nests = holds_closely(extent, probe->extent) ||
                           (!is_region && holds_closely(probe->extent, extent));
        trial->checksum += nests && !probe->is_nested ? extent.start : 0;
        probe->is_nested |= nests;
        probe->is_crossed |= trial->by_thread && (runs_out_of(extent, probe->extent) ||
                                                  runs_out_of(probe->extent, extent));
    }
}

static void compare_all(struct trial *trial)
{
    const tld_profile *host = trial->host;
    for (size_t i = 0; i < host->spans.count; i++) {
        const tld_span *span = &host->spans.at[i];
        if (span->layer != TLD_NONE && host->layers.at[span->layer].is_region)
            compare(trial, span, true);
    }
    for (size_t i = 0; i < host->inferences.count; i++)
        if (is_timed(&host->inferences.at[i]))
            compare(trial, &host->inferences.at[i].span, false);
}

static void sum_up(struct fit *fit, const struct trial *trial, struct extent host)
{
    size_t meanwhile = 0;
    size_t crossed = 0;
    for (size_t i = 0; i < trial->probes.count; i++) {
        const struct probe *probe = &trial->probes.at[i];
        meanwhile += extents_overlap(probe->extent, host);
        crossed += probe->is_crossed;
        fit->nested += probe->is_nested;
    }
    fit->crosses = crossed > meanwhile / ONE_CROSSING_IN;
    fit->is_proof = !fit->crosses && fit->nested > trial->probes.count / 2;
    fit->checksum = trial->checksum;
}

tld_status try_fit(struct fit *fit, const struct timing *guest, const struct timing *host,
                   const struct readings *readings)
{
    const uint32_t pids[] = {guest->run->stream.metadata.pid, host->run->stream.metadata.pid};
    *fit = (struct fit){extents_overlap(extent_convert(readings, guest->extent), host->extent)};
    if (!fit->overlaps || (pids[0] && pids[1] && pids[0] != pids[1]))
        return TLD_OK;

    struct trial trial = {host->run->profile,
                          share_a_thread(guest->run->profile, host->run->profile)};
    const tld_status status = list_probes(&trial, guest->run->profile, readings);
    if (status == TLD_OK) {
        compare_all(&trial);
        sum_up(fit, &trial, host->extent);
    }
    free(trial.probes.at);
    return status;
}
