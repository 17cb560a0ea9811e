#include "cli/top_loop.h"

#include <signal.h>
#include <sys/signalfd.h>

#include "base/signals.h"
#include "cli/diagnostics.h"
#include "cli/terminal.h"
#include "common/clock.h"
#include "common/descriptor.h"
#include "profile/stats.h"
#include "record/child.h"

/* Nothing wakes us when a file grows, or a stalled reader moves on. */
#define LONGEST_WAIT (50 * TLD_MILLISECOND)

enum {
    WAIT_INPUT,
    WAIT_SIGNALS,
    WAIT_KEYS,
    WAIT_COMMAND,
    WAIT_COUNT
};

enum {
    CONTROL_L = 12,
    MOST_LAST_BLOCKS = 64 /* of a command's output: more than a terminal holds */
};

/* All that would end or stop us with the terminal taken. */
static int catch_signals(bool in_place)
{
    static const int numbers[] = {FATAL_SIGNALS, SIGTSTP, SIGCONT, SIGCHLD, SIGWINCH};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < TLD_COUNT(numbers); i++)
        sigaddset(&caught, numbers[i]);
    if (signal_is_ignored(SIGHUP))
        sigdelset(&caught, SIGHUP);
    if (!in_place)
        sigdelset(&caught, SIGPIPE); /* as in "top | head", which should end it quietly */
    const int fd = signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC);
    if (fd < 0)
        die("cannot catch signals: %s", strerror(errno));
    (void)sigprocmask(SIG_BLOCK, &caught, NULL);
    return fd;
}

static bool is_drawing(const struct top *top)
{
    return top->showing && top->view.in_place;
}

static bool is_behind(const struct top *top)
{
    return top->follower && follower_is_behind(top->follower);
}

static bool has_figures(const struct top *top)
{
    return top->monitor.count > 0 && !is_behind(top);
}

static void redraw_soon(struct top *top)
{
    if (is_drawing(top))
        top->next_update = 0;
}

static void draw(struct top *top)
{
    char lead[TLD_MESSAGE_SIZE] = "";
    if (is_behind(top))
        (void)snprintf(lead, sizeof lead, "reading %s: %.0f%%", top->source,
                       100 * (double)top->follower->position / (double)top->follower->backlog);
    else if (top->monitor.count == 0)
        (void)snprintf(lead, sizeof lead, "waiting for %s %s",
                       top->follower ? "data from" : "an application to connect to", top->source);
    top->awaits_figures = !has_figures(top);
    must(snapshot_take(&top->snapshot, &top->monitor, tld_now_ns()));
    view_draw(&top->view, &top->snapshot, *lead ? lead : NULL);
}

static void print(struct top *top)
{
    if (!has_figures(top))
        return;
    top->snapshot.number = top->view.printed;
    must(snapshot_take(&top->snapshot, &top->monitor, tld_now_ns()));
    view_print(&top->view, &top->snapshot);
    (void)view_send(&top->view, 0);
}

/* A reader that has stalled misses updates, for the application cannot be made to wait. */
static void update_if_due(struct top *top)
{
    if (top->awaits_figures && has_figures(top))
        redraw_soon(top);
    const bool all_sent = view_send(&top->view, 0);
    if (tld_now_ns() < top->next_update)
        return;
    if (is_drawing(top))
        draw(top);
    else if (all_sent)
        print(top);
    /* However long an update takes, the input gets its turn before the next. */
    const uint64_t now = tld_now_ns();
    const bool is_late = now - top->next_update >= top->interval;
    top->next_update = (is_late ? now : top->next_update) + top->interval;
}

void top_begin(struct top *top)
{
    top->signals = catch_signals(top->view.in_place);
    top->showing = true;
    top->next_update = tld_now_ns() + top->interval;
    if (is_drawing(top))
        (void)terminal_take();
    redraw_soon(top);
}

/* Stops as we would have without catching the signal. */
static void suspend(void)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    terminal_give_back();
    (void)raise(SIGTSTP);
    (void)sigprocmask(SIG_UNBLOCK, &stop, NULL);
    (void)sigprocmask(SIG_BLOCK, &stop, NULL);
}

static void take_signal(struct top *top, int number)
{
    switch (number) {
    case SIGCHLD:
        break;
    case SIGTSTP:
        suspend();
        break;
    case SIGCONT:
    case SIGWINCH:
        redraw_soon(top);
        break;
    default:
        if (number != SIGINT || top->interrupts++ > 0)
            top->leaving = number;
        top->quit = true;
    }
}

static void take_signals(struct top *top)
{
    struct signalfd_siginfo caught;
    while (read(top->signals, &caught, sizeof caught) == sizeof caught)
        take_signal(top, (int)caught.ssi_signo);
    if (is_drawing(top) && !top->quit && terminal_take())
        redraw_soon(top);
}

static void take_key(struct top *top)
{
    const char key = terminal_read_key();
    top->quit |= key == 'q' || key == 'Q';
    if (key == CONTROL_L)
        redraw_soon(top);
}

/* Returns whether there may be more at once. */
static bool pass_on_output(struct top *top)
{
    char block[TLD_WRITER_SIZE];
    const ssize_t count = read(top->command_output, block, sizeof block);
    if (count > 0) {
        (void)tld_write_all(STDERR_FILENO, block, (size_t)count);
    } else if (count == 0 || errno != EAGAIN) {
        (void)close(top->command_output);
        top->command_output = -1;
    }
    return count > 0;
}

/*
 * The keeper would copy it, but only after our own last messages. There is a limit because a
 * process that the command left behind may never stop writing.
 */
static void pass_on_last_output(struct top *top)
{
    for (int i = 0; i < MOST_LAST_BLOCKS && top->command_output >= 0 && pass_on_output(top); i++)
        continue;
}

bool top_poll(struct top *top, int fd)
{
    if (top->showing)
        update_if_due(top);
    const uint64_t left =
        top->showing ? tld_subtract_capped(top->next_update, tld_now_ns()) : LONGEST_WAIT;
    struct pollfd waits[WAIT_COUNT] = {
        [WAIT_INPUT] = {fd, POLLIN},
        [WAIT_SIGNALS] = {top->signals, POLLIN},
        [WAIT_KEYS] = {terminal_keys(), POLLIN},
        [WAIT_COMMAND] = {top->command_output, POLLIN},
    };
    (void)ppoll(waits, WAIT_COUNT, &(struct timespec){0, (long)TLD_MIN(left, LONGEST_WAIT)}, NULL);
    if (waits[WAIT_KEYS].revents)
        take_key(top);
    if (waits[WAIT_COMMAND].revents)
        (void)pass_on_output(top);
    if (waits[WAIT_SIGNALS].revents)
        take_signals(top);
    if (terminal_make_room())
        redraw_soon(top);
    if (top->command && child_has_ended(top->command, &top->command_status))
        top->command = 0;
    return waits[WAIT_INPUT].revents;
}

/* Waits for a slow reader; but once told to leave, not for one that has stalled. */
static bool send_all(struct top *top)
{
    while (!top->leaving && !view_send(&top->view, 50))
        (void)top_poll(top, -1);
    return view_send(&top->view, 1000);
}

void top_end(struct top *top, bool prints)
{
    if (!top->showing)
        return;
    top->showing = false;
    pass_on_last_output(top);
    terminal_give_back();
    /* A terminal that has been hung up is none any more. */
    const bool has_output = !top->view.in_place || terminal_can_draw();
    if (send_all(top) && prints && has_output) {
        print(top);
        (void)send_all(top);
    }
}

void top_free(struct top *top)
{
    pass_on_last_output(top);
    view_free(&top->view);
    snapshot_free(&top->snapshot);
    monitor_free(&top->monitor);
}
