#include "export/merge/evidence.h"

#include <string.h>

#include "base/text.h"
#include "export/merge/fit.h"

/* How a guest's times become the host's. */
enum way {
    AS_RECORDED,
    CONVERTED,
    WAY_UNKNOWN,
    NO_WAY
};

struct pair {
    const struct timing *guest;
    const struct timing *host;
    bool has_readings;
    bool same_pid;
    struct fit fits[2]; /* as recorded, and converted */
};

/* Of "ADDRESS:PORT > ADDRESS:PORT", the length of the first address with its colon. */
static size_t address_length(const char *peers)
{
    size_t length = strcspn(peers, " ");
    while (length > 0 && peers[length - 1] != ':')
        length--;
    return length;
}

static bool come_from_two_hosts(const char *a, const char *b)
{
    return a && b && strncmp(a, b, TLD_MAX(address_length(a), address_length(b))) != 0;
}

/* What the two producers' clocks call for. */
static enum way expected_way(const struct pair *pair)
{
    const struct timing *guest = pair->guest;
    const struct timing *host = pair->host;
    const char *software = guest->run->stream.metadata.software;
    if (guest->clock == UNKNOWN_CLOCK || host->clock == UNKNOWN_CLOCK)
        return software && tld_same_text(software, host->run->stream.metadata.software)
                   ? AS_RECORDED
                   : WAY_UNKNOWN;
    if (guest->clock == host->clock)
        return AS_RECORDED;
    return pair->has_readings ? CONVERTED : NO_WAY;
}

/* By more than a tenth, since a few inferences of a busy loop nest by chance. */
static bool is_clearly_better(const struct fit *a, const struct fit *b)
{
    return a->is_proof && a->nested > b->nested + b->nested / 10;
}

/* The times outweigh what is expected, since Arm NN can be built for either clock. */
static enum way proven_way(const struct fit *fits, enum way expected)
{
    if (expected < WAY_UNKNOWN && fits[expected].is_proof &&
        !is_clearly_better(&fits[expected == CONVERTED ? AS_RECORDED : CONVERTED], &fits[expected]))
        return expected;
    if (fits[AS_RECORDED].is_proof != fits[CONVERTED].is_proof)
        return fits[CONVERTED].is_proof ? CONVERTED : AS_RECORDED;
    if (!fits[AS_RECORDED].is_proof)
        return WAY_UNKNOWN;
    if (fits[AS_RECORDED].nested != fits[CONVERTED].nested)
        return fits[CONVERTED].nested > fits[AS_RECORDED].nested ? CONVERTED : AS_RECORDED;
    /* Either the clocks are too close to matter, or a steady loop fits in two places. */
    return fits[AS_RECORDED].checksum == fits[CONVERTED].checksum ? AS_RECORDED : WAY_UNKNOWN;
}

static bool is_possible(const struct fit *fit)
{
    return fit->overlaps && !fit->crosses;
}

/* For a guest whose clock is unknown: the way that is left when the other is ruled out. */
static enum way remaining_way(const struct pair *pair)
{
    const struct fit *fits = pair->fits;
    if (!pair->has_readings)
        return WAY_UNKNOWN;
    if (!fits[AS_RECORDED].overlaps && !fits[CONVERTED].overlaps)
        return AS_RECORDED; /* either will show that it is from another time */
    if (!pair->same_pid || is_possible(&fits[AS_RECORDED]) == is_possible(&fits[CONVERTED]))
        return WAY_UNKNOWN;
    return is_possible(&fits[CONVERTED]) ? CONVERTED : AS_RECORDED;
}

/* Where the times prove nothing. */
static enum evidence circumstances(const struct pair *pair, enum way way)
{
    if (way == WAY_UNKNOWN)
        return EVIDENCE_UNKNOWN_CLOCK;
    if (way == NO_WAY)
        return EVIDENCE_NO_READINGS;
    if (!pair->fits[way].overlaps)
        return EVIDENCE_OTHER_TIME;
    if (pair->fits[way].crosses)
        return EVIDENCE_CROSSING;
    if (!pair->same_pid)
        return EVIDENCE_ASSUMED;
    /* A process has one stream at a time, so two with one pid are of two boots or containers. */
    return pair->guest->producer != pair->host->producer ? EVIDENCE_SAME_PROCESS
                                                         : EVIDENCE_OTHER_RUN;
}

static tld_status weigh_times(struct tie *tie, const struct timing *guest,
                              const struct timing *host)
{
    const uint32_t pid = guest->run->stream.metadata.pid; /* 0 if it is unknown */
    struct pair pair = {guest, host, host->readings.pairs.count > 0,
                        pid != 0 && pid == host->run->stream.metadata.pid};
    TLD_TRY(try_fit(&pair.fits[AS_RECORDED], guest, host, NULL));
    if (pair.has_readings)
        TLD_TRY(try_fit(&pair.fits[CONVERTED], guest, host, &host->readings));

    const enum way expected = expected_way(&pair);
    enum way way = proven_way(pair.fits, expected);
    tie->evidence = EVIDENCE_NESTING;
    if (way == WAY_UNKNOWN) {
        way = expected == WAY_UNKNOWN ? remaining_way(&pair) : expected;
        tie->evidence = circumstances(&pair, way);
    }
    tie->readings = way == CONVERTED && aligns(tie->evidence) ? &host->readings : NULL;
    return TLD_OK;
}

tld_status weigh_evidence(struct tie *tie, const struct timing *guest, const struct timing *host)
{
    *tie = (struct tie){EVIDENCE_NONE};
    if (extent_is_empty(guest->extent) || extent_is_empty(host->extent))
        return TLD_OK;
    if (guest->boot && host->boot)
        tie->evidence =
            strcmp(guest->boot, host->boot) == 0 ? EVIDENCE_SAME_BOOT : EVIDENCE_OTHER_BOOT;
    else if (come_from_two_hosts(guest->run->stream.peers, host->run->stream.peers))
        tie->evidence = EVIDENCE_OTHER_HOST;
    else if (guest->is_made_up || host->is_made_up)
        tie->evidence = EVIDENCE_UNKNOWN_CLOCK;
    else
        return weigh_times(tie, guest, host);
    return TLD_OK;
}
