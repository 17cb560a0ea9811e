#include "record/session.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/clock.h"

/* After a stop, we wait at least for packets in flight, and at most for an inference to end. */
#define SHORTEST_STOP (100 * TLD_MILLISECOND)
#define LONGEST_STOP (5 * TLD_SECOND)
#define INSPECTION_POLL (2 * TLD_MILLISECOND)
#define READ_SIZE (256 << 10)

static tld_status start_decoding(struct session *session)
{
    session->parser = tld_parser_new();
    session->inspection = inspection_new(INSPECTION_LIMIT);
    if (!session->parser || !session->inspection)
        return TLD_E_MEMORY;
    TLD_TRY(control_attach(&session->control, session->parser));
    TLD_TRY(backlog_attach(&session->backlog, session->parser));
    return watch_attach(&session->watch, session->parser);
}

/* Only at the first byte, so that a connection which sends nothing leaves no file. */
static void start_recording(struct session *session)
{
    session->wanted = false;
    session->destination = destinations_take(session->files);
    if (!session->destination) {
        session->totals->discarded += !session->files->broken;
        return;
    }
    session->totals->recorded++;
    session->name = session->destination->name;
    session->parsed = start_decoding(session);
}

/* A moment's overflow is left to the checks, if an inference came after it to show any gap. */
static void sum_up_overflows(const struct session *session)
{
    const struct overflows *overflows = &session->overflows;
    if (overflows->count == 0)
        return;
    const bool unverified = overflows->unverified || overflows->started == session->watch.started;
    const struct notice_sink *notices = &session->control.notices;
    session->totals->probably_lost |= unverified;
    session->totals->in_doubt = true;
    (unverified ? notices->trouble : notices->news)(
        "%s: the application's socket was full %" PRIu64 " time%s, last at offset %" PRIu64
        ", so packets %s; give the recorder a free core, or raise net.core.wmem_default",
        session->name, overflows->count, tld_plural(overflows->count), overflows->last_offset,
        unverified ? "were probably lost" : "may have been lost");
}

static void sum_up(const struct session *session)
{
    const struct control *control = &session->control;
    struct totals *totals = session->totals;
    const struct inspected verdict =
        inspection_report(session->inspection, session->name, &control->notices);
    totals->problems += verdict.problems;
    totals->lost |= verdict.damaged;
    totals->in_doubt |= !verdict.complete;
    sum_up_overflows(session);
    const uint64_t inferences = verdict.complete ? verdict.inferences : session->watch.finished;
    control->notices.news("%s: %" PRIu64 " bytes and %" PRIu64 " inference%s from %s (pid %u)",
                          session->name, session->bytes, inferences, tld_plural(inferences),
                          control->process, (unsigned)control->pid);
}

static void end_inspection(struct session *session)
{
    if (!session->cut_off)
        sum_up(session);
    inspection_free(session->inspection);
    session->inspection = NULL;
}

static void finish_recording(struct session *session)
{
    struct destination *destination = session->destination;
    /* If the output has failed, the stream was cut by us, and a summary would blame its sender. */
    session->cut_off = !destination->spool || spool_is_done(destination->spool);
    if (!session->cut_off && session->parsed != TLD_OK) {
        session->totals->lost = true;
        session->control.notices.trouble("%s: saved as it came, but could not be followed: %s",
                                         session->name, tld_status_text(session->parsed));
    }
    if (session->inspection)
        inspection_close(session->inspection);
    destinations_give_back(session->files, destination);
    session->destination = NULL;
}

/* How many bytes have come of a packet that is not yet whole. */
static uint64_t unparsed(const struct session *session)
{
    const tld_stream_info *stream = tld_parser_stream(session->parser);
    return session->bytes - (stream->start + stream->bytes);
}

static bool is_between_packets(const struct session *session)
{
    return session->parser && unparsed(session) == 0;
}

/* The checks can give up only after a whole packet, and a relay's bytes seldom end with one. */
static void inspect(struct session *session, const uint8_t *bytes, size_t size)
{
    const bool parses = session->parsed == TLD_OK;
    const size_t rest = parses ? (size_t)TLD_MIN(unparsed(session), size) : 0;
    if (rest < size)
        inspection_feed(session->inspection, bytes, size - rest, true);
    if (rest > 0)
        inspection_feed(session->inspection, bytes + size - rest, rest, false);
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
    if (session->inspection)
        inspect(session, bytes, size);
    session->totals->bytes += size;
    session->totals->inferences += session->watch.finished - finished;
    if (session->watch.finished > 0 && session->watch.networks == 0)
        control_ask_for_networks(&session->control);
}

/* To be called when the socket has been emptied. */
static void check_for_overflow(struct session *session)
{
    const struct notice_sink *notices = &session->control.notices;
    const uint64_t unread = session->longest_unread;
    const enum fullness fullness = backlog_clear(&session->backlog, unread);
    if (fullness == FULL_IN_STALL)
        notices->trouble("%s: the recorder did not read for about %.1f s, and %s", session->name,
                         (double)unread / TLD_SECOND,
                         session->relayed
                             ? "cannot see whether the application dropped packets meanwhile"
                             : "the application's socket filled up");
    /* A relay's connection holds far more than the application's socket. */
    if (session->relayed) {
        session->totals->in_doubt |= fullness == FULL_IN_STALL;
    } else if (fullness != HAD_ROOM) {
        struct overflows *overflows = &session->overflows;
        overflows->count++;
        overflows->last_offset = session->bytes;
        overflows->started = session->watch.started;
        overflows->unverified |=
            fullness == FULL_IN_STALL || !inspection_is_open(session->inspection);
    }
}

static void take_bytes(struct session *session, const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return;
    if (session->wanted)
        start_recording(session);
    if (session->destination)
        save(session, bytes, size);
    if (!session->destination || session->parsed == TLD_E_MEMORY)
        control_acknowledge(&session->control);
}

static void disconnect(struct session *session)
{
    if (session->destination)
        finish_recording(session);
    (void)close(session->control.fd);
    session->control.fd = -1;
}

void session_read(struct session *session, uint64_t since)
{
    uint8_t bytes[READ_SIZE];
    int waiting = 0;
    (void)ioctl(session->control.fd, FIONREAD, &waiting);
    const ssize_t count = read(session->control.fd, bytes, sizeof bytes);
    const bool has_left = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    const uint64_t unread = tld_now_ns() - since;
    session->longest_unread = TLD_MAX(session->longest_unread, unread);
    if (count > 0) {
        /* A read also brings what is written into the room that it makes. */
        const size_t earlier = (size_t)TLD_MIN(waiting, count);
        take_bytes(session, bytes, earlier);
        backlog_mark(&session->backlog);
        take_bytes(session, bytes + earlier, (size_t)count - earlier);
    }
    if (count == READ_SIZE)
        return; /* more may be waiting */
    if (session->destination && session->inspection)
        check_for_overflow(session);
    session->longest_unread = 0;
    if (has_left)
        disconnect(session);
}

static bool is_between_inferences(const struct session *session)
{
    return is_between_packets(session) && session->watch.finished >= session->watch.started;
}

uint64_t session_update(struct session *session, uint64_t now)
{
    if (session->destination && session->stopping_since) {
        const uint64_t waited = now - session->stopping_since;
        if (waited >= LONGEST_STOP || (waited >= SHORTEST_STOP && is_between_inferences(session)) ||
            !session->destination->spool)
            finish_recording(session);
    }
    if (session->destination)
        return control_run_script(&session->control, now);
    if (session->inspection && inspection_is_done(session->inspection))
        end_inspection(session);
    return session->inspection ? now + INSPECTION_POLL : UINT64_MAX;
}

void session_stop(struct session *session, uint64_t now)
{
    session->wanted = false;
    if (!session->destination || session->stopping_since)
        return;
    session->stopping_since = now;
    control_stop(&session->control);
}

bool session_is_connected(const struct session *session)
{
    return session->control.fd >= 0;
}

bool session_is_summed_up(const struct session *session)
{
    return !session->destination && !session->inspection;
}

void session_free(struct session *session)
{
    if (session_is_connected(session))
        disconnect(session);
    if (session->inspection)
        end_inspection(session);
    tld_encoder_free(session->control.encoder);
    watch_free(&session->watch);
    tld_parser_free(session->parser);
    free(session);
}
