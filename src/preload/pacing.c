#include "preload/pacing.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "preload/notes.h"

enum {
    MOST_BETWEEN_INFERENCES = POOL_BUFFERS / 2,
    MOST_WITHIN_INFERENCE = POOL_BUFFERS * 3 / 4, /* the rest are for threads to write in */
    FULL_BUFFER = 4096 - 64,                      /* no room for another event or relationship */
    /* Counted a poll() at a time, so that being suspended along with the recorder uses none. */
    PATIENCE_MS = 10000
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
static void forget_unsent(void)
{
    sent = queued;
    awaiting_room = 0;
}

void pacing_start(void)
{
    if (atomic_exchange(&started, true))
        return;
    (void)atexit(flush);
    /* A sending thread with nothing to do holds no lock for the child to find taken. */
    (void)pthread_atfork(flush, NULL, forget_unsent);
}

/*
 * Arm NN queues a buffer when it is full, and again once an inference has been timed. The second
 * has the lower limit, so that a wait falls where it is in no layer's or inference's time.
 */
void pacing_queue(unsigned size)
{
    const bool within = size > FULL_BUFFER;
    const int most = within ? MOST_WITHIN_INFERENCE : MOST_BETWEEN_INFERENCES;
    if (started && (int)(queued - sent) > most) {
        send_note(within ? NOTE_HELD_WITHIN : NOTE_HELD_BETWEEN, "");
        await_sender(most);
    }
    queued++;
}

/* Linux calls a Unix socket writable while it is at most a quarter full. */
static bool await_room(int socket, int patience_ms)
{
    const int step_ms = 100;
    struct pollfd room = {socket, POLLOUT, 0};
    bool found = poll(&room, 1, 0) > 0;
    for (int waited_ms = 0; !found && waited_ms < patience_ms; waited_ms += step_ms)
        found = poll(&room, 1, step_ms) > 0;
    return found;
}

/* Arm NN drops what a stuck recorder has no room for, and the recorder says so if it comes back. */
void pacing_write(int socket)
{
    static _Thread_local bool stuck;
    if (!started)
        return;
    awaiting_room++;
    stuck = !await_room(socket, stuck ? 0 : PATIENCE_MS);
    awaiting_room--;
}

void pacing_sent(void)
{
    sent++;
}

int pacing_hide_hangup(int ready, struct pollfd *socket, int timeout_ms)
{
    if (!started || ready != 1 || !(socket->revents & POLLHUP))
        return ready;
    socket->revents = 0;
    (void)poll(NULL, 0, timeout_ms);
    return 0;
}
