#include "preload/pacing.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "preload/notes.h"

enum {
    MOST_QUEUED = POOL_BUFFERS * 3 / 4, /* the rest are for threads to write in */
    PATIENCE_MS = 5000                  /* with a sending thread that does nothing at all */
};

static atomic_bool started;
static atomic_uint queued; /* these two count buffers, and wrap around */
static atomic_uint sent;
static atomic_uint awaiting_room; /* sending threads */

/* Waits until at most `most` are unsent, of the buffers that are queued by now. */
static void await_sender(int most)
{
    const unsigned goal = queued;
    unsigned seen = sent;
    for (int idle_ms = 0; (int)(goal - seen) > most; seen = sent) {
        (void)poll(NULL, 0, 1);
        idle_ms = sent != seen || awaiting_room > 0 ? 0 : idle_ms + 1;
        if (idle_ms == PATIENCE_MS)
            sent = goal; /* Arm NN has discarded them, or has stopped sending */
    }
}

static void flush(void)
{
    if (started)
        await_sender(0);
}

/* The child of a fork has no sending thread to wait for. */
static void stop(void)
{
    started = false;
    sent = queued;
    awaiting_room = 0;
}

void pacing_start(void)
{
    if (atomic_exchange(&started, true))
        return;
    (void)atexit(flush);
    (void)pthread_atfork(NULL, NULL, stop);
}

void pacing_queue(void)
{
    const int unsent = (int)(++queued - sent);
    if (!started || unsent <= MOST_QUEUED)
        return;
    send_note(NOTE_HELD_UP, "");
    await_sender(MOST_QUEUED);
}

/* Linux calls a Unix socket writable while it is at most a quarter full. */
void pacing_write(int socket)
{
    if (!started)
        return;
    awaiting_room++;
    while (poll(&(struct pollfd){socket, POLLOUT, 0}, 1, -1) < 0 && errno == EINTR)
        continue;
    awaiting_room--;
}

void pacing_sent(void)
{
    sent++;
}
