/* tldecode top: the rate, latency and heaviest layers of a running application. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>

#include "cli/diagnostics.h"
#include "cli/keeper.h"
#include "cli/live.h"
#include "cli/output.h"
#include "cli/reading.h"
#include "cli/top_loop.h"
#include "record/child.h"
#include "top/server.h"

#define SHORTEST_TIME (10 * TLD_MILLISECOND)
#define LONGEST_TIME (86400 * TLD_SECOND)
#define CAPTURE_OPTIONS (TAKES(FOLLOW) | TAKES(PORT) | TAKES(FILTER))

static uint64_t time_option(const struct options *options, enum option_id id, uint64_t seconds)
{
    const uint64_t time = option_duration(options, id, "s", seconds * TLD_SECOND);
    if (time < SHORTEST_TIME || time > LONGEST_TIME)
        die("--%s takes a time from 10ms to 86400s", option_specs[id].name);
    return time;
}

/* For the follower. The last figures are printed first, for the stream's end is then our doing. */
static bool wait_for_input(void *user, int fd)
{
    struct top *top = user;
    while (!top->quit && !top_poll(top, fd) && fd >= 0)
        continue;
    if (top->quit) {
        top_end(top, true);
        top->monitor.stopped = true;
    }
    return !top->quit;
}

static int follow(struct top *top, const struct options *options)
{
    struct follower follower = {
        .filter = filter_from(options),
        .endless = top->view.in_place || options->given & TAKES(FOLLOW),
        .wait = wait_for_input,
        .user = top,
    };
    struct error error;
    must_accept(follower_open(&follower, options->operands[0], &error), &error);
    /* Its writer may be the application itself, which would die of a broken pipe. */
    if (follower.named_pipe) {
        keeper_start(-1);
        keeper_hold(follower.fd);
    }
    top->follower = &follower;
    top->source = follower.name;
    top_begin(top);
    const tld_status status = follower_run(&follower, &top->monitor, &error);
    top->follower = NULL;
    top_end(top, status == TLD_OK);
    must_accept(status, &error);
    return top->monitor.damaged ? STATUS_FAILED : STATUS_FINE;
}

/*
 * A terminal for the command to write to, in place of the one that we draw on. With a pipe, it
 * would keep its output in a buffer, and lose that if it died. Returns the command's end.
 */
static int open_command_terminal(int *our_end)
{
    struct termios modes;
    struct winsize size;
    *our_end = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    const int its_end = *our_end < 0 || unlockpt(*our_end) != 0
                            ? -1
                            : open(ptsname(*our_end), O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (its_end < 0 || tcgetattr(its_end, &modes) != 0)
        die("cannot open a terminal for the command: %s; send stderr to a file", strerror(errno));
    modes.c_oflag &= ~(tcflag_t)OPOST;
    (void)tcsetattr(its_end, TCSANOW, &modes);
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0)
        (void)ioctl(its_end, TIOCSWINSZ, &size);
    return its_end;
}

static void move_descriptor(int from, int to)
{
    (void)dup2(from, to);
    (void)close(from);
}

/* Its output goes to `output`, or if that is -1 to our stderr. Returns 0 or an errno. */
static int start_command(struct top *top, char *const *command, char *const *environment,
                         int output)
{
    if (top->view.in_place && isatty(STDIN_FILENO)) /* the keys are ours */
        move_descriptor(open("/dev/null", O_RDONLY), STDIN_FILENO);
    const int own = output < 0 ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (own >= 0)
        move_descriptor(output, STDERR_FILENO);
    const int cause = child_start(&top->command, command, environment, true);
    if (own >= 0)
        move_descriptor(own, STDERR_FILENO);
    return cause;
}

static void serve(struct top *top, struct server *server)
{
    (void)top_poll(top, server->ready);
    must(server_serve(server));
}

static void show_applications(struct top *top, struct server *server, bool has_command)
{
    /* Arm NN drops what we are too slow to read, so raise our priority if we are allowed to. */
    (void)setpriority(PRIO_PROCESS, 0, URGENT_NICENESS);
    top_begin(top);
    do
        serve(top, server);
    while (!top->quit && (!has_command || top->command || !server_is_idle(server)));
    top_end(top, true);
    server_stop(server);
    if (top->command && !top->leaving)
        say(top->interrupts ? "waiting for the command to end (Ctrl-C again to leave it running)"
                            : "the command runs on, with reporting off (Ctrl-C interrupts it)");
    while (top->command && !top->leaving)
        serve(top, server);
}

static int conclude(const struct top *top, const struct server *server,
                    const struct injection *injection)
{
    const bool silent = top->monitor.seen == 0 && server->other_users == 0 && !top->quit;
    if (silent && !injection->environment)
        say_error("nothing connected to %s; --inject turns profiling on in a command that does not "
                  "set m_EnableProfiling itself",
                  top->source);
    injection_explain(injection, !silent, &stderr_notices);
    if (top->command)
        return SIGNALLED + top->leaving;
    if (top->command_status != 0)
        return top->command_status;
    if (top->monitor.seen == 0 && !top->quit)
        return STATUS_TROUBLE;
    return top->monitor.damaged ? STATUS_FAILED : STATUS_FINE;
}

static void open_server(struct server *server, struct top *top, const struct options *options)
{
    const struct server_settings settings = {endpoint_from(options), stderr_notices, keeper_hold};
    top->source = settings.endpoint.address;
    struct error error;
    must_accept(server_open(server, &settings, &top->monitor, &error), &error);
}

/* `command` may be NULL. */
static int listen_for(struct top *top, char *const *command, const struct options *options)
{
    const bool shares_terminal = command && top->view.in_place && isatty(STDERR_FILENO);
    const int output = shares_terminal ? open_command_terminal(&top->command_output) : -1;
    keeper_start(top->command_output);
    struct server server;
    open_server(&server, top, options);
    struct injection injection = injection_from(options);

    const int cause = command ? start_command(top, command, injection.environment, output) : 0;
    if (!cause)
        show_applications(top, &server, command);
    server_close(&server);
    const int status =
        cause ? say_cannot_run(command[0], cause) : conclude(top, &server, &injection);
    injection_free(&injection);
    return status;
}

static int run(const struct options *options)
{
    const bool has_command = options->operand_count > 0 && options->has_dashes;
    const bool has_capture = options->operand_count > 0 && !has_command;
    if (has_capture && options->operand_count > 1)
        die("top takes one capture; to run a command, put -- before it");
    if (has_capture)
        refuse_options(options, ENDPOINT_OPTIONS, "a capture");
    else
        refuse_options(options, CAPTURE_OPTIONS, "a live application");
    if (!has_command && options->given & TAKES(INJECT))
        die("--inject needs a command, after --");

    static struct top top; /* for its size */
    top = (struct top){{time_option(options, OPTION_WINDOW, 5), print_problem},
                       time_option(options, OPTION_INTERVAL, 1),
                       .command_output = -1};
    view_open(&top.view, options);
    const int status = has_capture
                           ? follow(&top, options)
                           : listen_for(&top, has_command ? options->operands : NULL, options);
    if (status == STATUS_FINE || top.view.printed > 0)
        output_close();
    top_free(&top);
    return status;
}

const struct command top_command = {
    .name = "top",
    .operands = "[CAPTURE | -- COMMAND...]",
    .summary = "Watch a running application: its rate, latency and heaviest layers",
    .least_operands = 0,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | TABLE_OPTIONS | ENDPOINT_OPTIONS | CAPTURE_OPTIONS | TAKES(INJECT) |
               TAKES(INTERVAL) | TAKES(WINDOW),
    .run = run,
};
