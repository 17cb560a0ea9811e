#include "record/session.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/diagnostics.h"
#include "common/clock.h"

/* After reporting is turned off: for packets on their way, and at most for an inference to end. */
#define SHORTEST_STOP (100 * TLD_MILLISECOND)
#define LONGEST_STOP (5 * TLD_SECOND)

enum {
    READ_SIZE = 256 << 10
};

struct session *session_new(int fd, bool wanted, const struct plan *plan,
                            struct destinations *files, struct totals *totals)
{
    struct session *session = must_have(calloc(1, sizeof *session));
    session->control = (struct control){.fd = fd, .plan = plan};
    session->wanted = wanted;
    session->files = files;
    session->totals = totals;
    return session;
}

/* Only at the first byte, so that a connection which sends nothing leaves no file. */
static void start_recording(struct session *session)
{
    session->wanted = false;
    session->destination = destinations_take(session->files);
    if (!session->destination)
        return;
    session->totals->recorded++;
    session->parser = must_have(tld_parser_new());
    must(control_attach(&session->control, session->parser));
    must(watch_attach(&session->watch, session->parser));
}

static void sum_up(const struct session *session, const char *name, tld_status parsed)
{
    const struct watch *watch = &session->watch;
    session->totals->lost |= watch->losses > 0 || parsed != TLD_OK;
    say("%s: %" PRIu64 " bytes and %" PRIu64 " inference%s from %s (pid %u)", name, session->bytes,
        watch->finished, tld_plural(watch->finished), session->control.process,
        (unsigned)session->control.pid);
    if (watch->losses > 0)
        say_error("%s: data was lost in %" PRIu64 " place%s, first at %s", name, watch->losses,
                  tld_plural(watch->losses), watch->first_loss);
    if (parsed != TLD_OK)
        say_error("%s: saved as it came, but could not be followed: %s", name,
                  tld_status_text(parsed));
}

void session_finish(struct session *session)
{
    session->wanted = false;
    if (!session->destination)
        return;
    /* Where the output broke off, the last packet is cut through no fault of the stream's. */
    struct spool *spool = session->destination->spool;
    if (spool && !spool_is_done(spool))
        sum_up(session, session->destination->name, tld_parser_finish(session->parser));
    destinations_give_back(session->files, session->destination);
    session->destination = NULL;
}

static void record(struct session *session, const uint8_t *bytes, size_t size)
{
    struct spool *spool = session->destination->spool;
    if (!spool || !spool_put(spool, bytes, size)) {
        if (spool && !spool_is_done(spool)) {
            say_error("%s is %d MiB behind, so the rest of this run is lost",
                      session->destination->name, SPOOL_LIMIT >> 20);
            session->totals->lost = true;
        }
        control_silence(&session->control);
        session_finish(session);
        return;
    }
    const uint64_t finished = session->watch.finished;
    /* A failure stays with the parser, and shows in the summary. */
    (void)tld_parser_feed(session->parser, bytes, size);
    session->bytes += size;
    session->totals->bytes += size;
    session->totals->inferences += session->watch.finished - finished;
    if (session->watch.finished > 0 && session->watch.networks == 0)
        control_ask_for_networks(&session->control);
}

bool session_read(struct session *session)
{
    static uint8_t bytes[READ_SIZE];
    const ssize_t count = read(session->control.fd, bytes, sizeof bytes);
    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR);
    if (session->wanted)
        start_recording(session);
    if (session->destination)
        record(session, bytes, (size_t)count);
    else
        control_acknowledge(&session->control);
    return true;
}

static bool is_at_clean_point(const struct session *session)
{
    const tld_stream_info *stream = tld_parser_stream(session->parser);
    return stream->start + stream->bytes == session->bytes &&
           session->watch.finished >= session->watch.started;
}

uint64_t session_tend(struct session *session, uint64_t now)
{
    if (session->destination && session->stopping_since) {
        const uint64_t waited = now - session->stopping_since;
        if (waited >= LONGEST_STOP || (waited >= SHORTEST_STOP && is_at_clean_point(session)) ||
            !session->destination->spool)
            session_finish(session);
    }
    return session->destination ? control_run_script(&session->control, now) : UINT64_MAX;
}

void session_stop(struct session *session, uint64_t now)
{
    session->wanted = false;
    if (!session->destination || session->stopping_since)
        return;
    session->stopping_since = now;
    control_silence(&session->control);
}

void session_free(struct session *session)
{
    session_finish(session);
    (void)close(session->control.fd);
    control_free(&session->control);
    watch_free(&session->watch);
    tld_parser_free(session->parser);
    free(session);
}
