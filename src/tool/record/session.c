#include "record/session.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/clock.h"

/* After a stop, we wait at least for packets in flight, and at most for an inference to end. */
#define SHORTEST_STOP (100 * TLD_MILLISECOND)
#define LONGEST_STOP (5 * TLD_SECOND)
#define READ_SIZE (256 << 10)

/* Only at the first byte, so that a connection which sends nothing leaves no file. */
static void start_recording(struct session *session)
{
    session->wanted = false;
    session->destination = destinations_take(session->files);
    if (!session->destination)
        return;
    session->totals->recorded++;
    session->parser = tld_parser_new();
    session->parsed =
        session->parser ? control_attach(&session->control, session->parser) : TLD_E_MEMORY;
    if (session->parsed == TLD_OK)
        session->parsed = watch_attach(&session->watch, session->parser);
}

static void sum_up(const struct session *session, const char *name)
{
    const struct control *control = &session->control;
    const struct watch *watch = &session->watch;
    control->notices.news("%s: %" PRIu64 " bytes and %" PRIu64 " inference%s from %s (pid %u)",
                          name, session->bytes, watch->finished, tld_plural(watch->finished),
                          control->process, (unsigned)control->pid);
    if (watch->losses > 0)
        control->notices.trouble("%s: data was lost in %" PRIu64 " place%s, first at %s", name,
                                 watch->losses, tld_plural(watch->losses), watch->first_loss);
    if (session->parsed != TLD_OK)
        control->notices.trouble("%s: saved as it came, but could not be followed: %s", name,
                                 tld_status_text(session->parsed));
}

static void finish_recording(struct session *session)
{
    struct destination *destination = session->destination;
    /* If the output has failed, the stream was cut by us, and a summary would blame its sender. */
    if (destination->spool && !spool_is_done(destination->spool)) {
        if (session->parsed == TLD_OK)
            session->parsed = tld_parser_finish(session->parser);
        session->totals->lost |= session->watch.losses > 0 || session->parsed != TLD_OK;
        sum_up(session, destination->name);
    }
    destinations_give_back(session->files, destination);
    session->destination = NULL;
}

static void save(struct session *session, const uint8_t *bytes, size_t size)
{
    const struct destination *destination = session->destination;
    const int error = destination->spool ? spool_put(destination->spool, bytes, size) : EPIPE;
    if (error) {
        const struct notice_sink *notices = &session->control.notices;
        if (error == ENOMEM)
            notices->trouble("%s: out of memory, so the rest of this run is lost",
                             destination->name);
        if (error == ENOBUFS)
            notices->trouble("%s is %d MiB behind, so the rest of this run is lost",
                             destination->name, SPOOL_LIMIT >> 20);
        session->totals->lost |= error != EPIPE;
        control_stop(&session->control);
        finish_recording(session);
        return;
    }
    const uint64_t finished = session->watch.finished;
    if (session->parsed == TLD_OK)
        session->parsed = tld_parser_feed(session->parser, bytes, size);
    session->bytes += size;
    session->totals->bytes += size;
    session->totals->inferences += session->watch.finished - finished;
    if (session->watch.finished > 0 && session->watch.networks == 0)
        control_ask_for_networks(&session->control);
}

bool session_read(struct session *session)
{
    uint8_t bytes[READ_SIZE];
    const ssize_t count = read(session->control.fd, bytes, sizeof bytes);
    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR);
    if (session->wanted)
        start_recording(session);
    if (session->destination)
        save(session, bytes, (size_t)count);
    if (!session->destination || session->parsed == TLD_E_MEMORY)
        control_acknowledge(&session->control);
    return true;
}

static bool is_between_inferences(const struct session *session)
{
    if (!session->parser)
        return false;
    const tld_stream_info *stream = tld_parser_stream(session->parser);
    return stream->start + stream->bytes == session->bytes &&
           session->watch.finished >= session->watch.started;
}

uint64_t session_update(struct session *session, uint64_t now)
{
    if (session->destination && session->stopping_since) {
        const uint64_t waited = now - session->stopping_since;
        if (waited >= LONGEST_STOP || (waited >= SHORTEST_STOP && is_between_inferences(session)) ||
            !session->destination->spool)
            finish_recording(session);
    }
    return session->destination ? control_run_script(&session->control, now) : UINT64_MAX;
}

void session_stop(struct session *session, uint64_t now)
{
    session->wanted = false;
    if (!session->destination || session->stopping_since)
        return;
    session->stopping_since = now;
    control_stop(&session->control);
}

void session_free(struct session *session)
{
    if (session->destination)
        finish_recording(session);
    (void)close(session->control.fd);
    tld_encoder_free(session->control.encoder);
    watch_free(&session->watch);
    tld_parser_free(session->parser);
    free(session);
}
