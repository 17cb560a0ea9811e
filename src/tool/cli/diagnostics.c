#include "cli/diagnostics.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/escape.h"
#include "common/descriptor.h"

enum {
    LONGEST_LINE = 8192,
    STATUS_WIDTH = 80
};

static bool quiet;
static bool status_shown;
static bool holding;
static tld_bytes held;

void set_quiet(void)
{
    quiet = true;
}

static bool stderr_has_room(void)
{
    return poll(&(struct pollfd){STDERR_FILENO, POLLOUT, 0}, 1, 0) != 0;
}

void hold_messages_if_blocked(bool hold)
{
    holding = hold;
    if (hold)
        return;
    (void)tld_write_all(STDERR_FILENO, held.at, held.count);
    held.count = 0;
}

static tld_status write_stderr(void *user, const void *data, size_t size)
{
    (void)user;
    if (holding && (held.count > 0 || !stderr_has_room()))
        return tld_bytes_append(&held, data, size) ? TLD_OK : TLD_E_MEMORY;
    return tld_write_all(STDERR_FILENO, data, size) ? TLD_OK : TLD_E_WRITE;
}

void clear_status(void)
{
    static const char erase[] = "\r\033[K";
    if (status_shown)
        (void)write_stderr(NULL, erase, sizeof erase - 1);
    status_shown = false;
}

void show_status(const char *format, ...)
{
    if (quiet || !isatty(STDERR_FILENO) || !stderr_has_room() ||
        tld_same_text(getenv("TERM"), "dumb"))
        return;
    char line[STATUS_WIDTH];
    TLD_FORMAT_INTO(line, sizeof line, format);
    (void)fprintf(stderr, "\r%s\033[K", line);
    status_shown = true;
}

TLD_PRINTF(1, 0) static void print_line(const char *format, va_list arguments)
{
    static tld_writer out;
    char line[LONGEST_LINE];
    (void)vsnprintf(line, sizeof line, format, arguments);
    clear_status();
    tld_writer_init(&out, write_stderr, NULL);
    tld_put(&out, "tldecode: ");
    tld_put_visible(&out, line, strlen(line));
    tld_put_char(&out, '\n');
    (void)tld_writer_flush(&out);
}

void say_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!quiet)
        print_line(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    hold_messages_if_blocked(false);
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(STATUS_TROUBLE);
}

void must(tld_status status)
{
    if (status != TLD_OK)
        die("%s", tld_status_text(status));
}

void *must_have(void *allocation)
{
    if (!allocation)
        die("%s", tld_status_text(TLD_E_MEMORY));
    return allocation;
}

void must_accept(tld_status status, const struct error *error)
{
    if (status == E_REFUSED)
        die("%s", error->message);
    must(status);
}

int say_cannot_run(const char *command, int cause)
{
    say_error("cannot run %s: %s", command, strerror(cause));
    return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}
