/* tldecode record: takes the place of Arm's gatord, and saves what applications send. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/number.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "common/clock.h"
#include "record/child.h"
#include "record/listener.h"
#include "record/recorder.h"

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    URGENT_NICENESS = -10
};

static int listen_on_port(const char *address, const char **cause)
{
    char *copy = must_have(strdup(address));
    char *colon = strrchr(copy, ':');
    const char *port = colon ? colon + 1 : copy;
    const char *host = colon && colon > copy ? copy : "127.0.0.1";
    if (colon)
        *colon = '\0';
    if (*host == '[' && colon[-1] == ']') {
        colon[-1] = '\0';
        host++;
    }
    uint64_t number;
    if (!tld_parse_number(port, &number) || number == 0 || number > UINT16_MAX)
        die("--listen takes [HOST:]PORT, with a port from 1 to 65535, not '%s'", address);
    const int fd = listen_tcp(host, port, cause);
    const int error = errno;
    free(copy);
    errno = error;
    return fd;
}

static const char *address_of(const struct options *options)
{
    const char *port = option_value(options, OPTION_LISTEN);
    const char *name = option_value(options, OPTION_SOCKET);
    if (port)
        refuse_options(options, TAKES(SOCKET), "--listen");
    name = name ? name : "gatord_namespace";
    return port ? port : name;
}

static int open_listener(const struct options *options)
{
    const char *address = address_of(options);
    const char *cause = NULL;
    const int fd =
        options->given & TAKES(LISTEN) ? listen_on_port(address, &cause) : listen_abstract(address);
    if (fd < 0 && !cause && errno == EADDRINUSE)
        die("cannot listen on %s: the address is in use, probably by gatord or another recorder; "
            "stop that first",
            address);
    if (fd < 0)
        die("cannot listen on %s: %s", address, cause ? cause : strerror(errno));
    return fd;
}

static void start_command(struct recorder *recorder, const struct options *options)
{
    recorder->has_command = true;
    recorder->child = child_start(options->operands, recorder->files.is_stream);
    if (recorder->child > 0)
        return;
    recorder->child = 0;
    recorder->child_status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    say_error("cannot run %s: %s", options->operands[0], strerror(errno));
}

static void explain_silence(const struct recorder *recorder, const struct options *options)
{
    if (recorder->strangers > 0)
        say_error("nothing was recorded: only other users' applications connected; --any-user "
                  "records them");
    else if (options->given & TAKES(LISTEN))
        say_error("nothing connected to %s; start the relay on the board, and then the application",
                  address_of(options));
    else
        say_error("nothing connected to %s; the application must set m_EnableProfiling and not "
                  "m_FileOnly in m_ProfilingOptions, start after the recorder, and share its "
                  "network namespace",
                  address_of(options));
}

static int exit_status(const struct recorder *recorder, bool orderly)
{
    if (recorder->child_status != 0)
        return recorder->child_status;
    if (recorder->files.failed || recorder->totals.recorded == 0)
        return STATUS_TROUBLE;
    return recorder->totals.lost || !orderly ? STATUS_FAILED : STATUS_FINE;
}

static int record(struct recorder *recorder, const struct options *options)
{
    if (options->operand_count > 0)
        start_command(recorder, options);
    if (recorder->child_status != 0)
        return recorder->child_status;
    /* Arm NN drops what we are too slow to read. Without the right to this, we do our best. */
    (void)setpriority(PRIO_PROCESS, 0, URGENT_NICENESS);

    hold_messages_if_blocked(true);
    const bool orderly = recorder_run(recorder);
    hold_messages_if_blocked(false);
    clear_status();
    if (orderly && recorder->totals.recorded > 0 && !recorder->totals.lost &&
        !recorder->files.broken)
        say("all written, nothing lost");
    if (recorder->totals.recorded == 0 && !recorder->files.failed)
        explain_silence(recorder, options);
    return exit_status(recorder, orderly);
}

static int run(const struct options *options)
{
    /*
     * It lasts as long as the process: a second interrupt leaves its threads and sessions running.
     */
    static struct recorder recorder;
    const char *path = option_value(options, OPTION_OUTPUT);
    if (!path)
        die("record needs -o FILE, or -o - for a pipe");
    const uint64_t duration = option_duration(options, OPTION_DURATION, "s", UINT64_MAX);
    plan_read(&recorder.plan, options);
    recorder.any_user = options->given & TAKES(ANY_USER);
    recorder.listener = open_listener(options);
    destinations_open(&recorder.files, path, options->given & TAKES(FORCE));
    recorder.signals = recorder_catch_signals();
    recorder.deadline_ns = duration > UINT64_MAX / 2 ? UINT64_MAX : tld_now_ns() + duration;

    const int status = record(&recorder, options);
    destinations_remove_unused(&recorder.files);
    return status;
}

const struct command record_command = {
    .name = "record",
    .operands = "-o FILE [-- COMMAND...]",
    .summary = "Record from a running Arm NN application",
    .least_operands = 0,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | TAKES(SOCKET) | TAKES(LISTEN) | TAKES(ANY_USER) | TAKES(COUNTERS) |
               TAKES(PERIOD) | TAKES(SCRIPT) | TAKES(DURATION) | TAKES(FORCE),
    .run = run,
};
