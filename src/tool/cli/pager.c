#include "cli/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "common/descriptor.h"

/*
 * The output is UTF-8 in any locale, and less would otherwise show each bar as <E2><96><88>.
 * Boards often have no less, and the output must not be lost for want of a pager.
 */
static const char script[] = "export LESS=\"${LESS-FRX}\" LESSCHARSET=\"${LESSCHARSET-utf-8}\"; "
                             "(eval \"${PAGER-$(command -v less || echo cat)}\"); "
                             "case $? in 126 | 127) exec cat ;; esac";

static struct {
    size_t lines_left;
    tld_bytes held;
    FILE *pipe;
    int own_stderr; /* while messages go to the pager too; or else -1 */
    bool has_quit;
} pager = {.own_stderr = -1};

static void close_at_exit(void)
{
    (void)pager_close();
}

bool pager_open(size_t height)
{
    const char *command = getenv("PAGER");
    pager.lines_left = height;
    return height > 0 && !(command && !*command) && atexit(close_at_exit) == 0;
}

static void restore_stderr(void)
{
    if (pager.own_stderr < 0)
        return;
    (void)dup2(pager.own_stderr, STDERR_FILENO);
    (void)close(pager.own_stderr);
    pager.own_stderr = -1;
}

static bool start(void)
{
    pager.pipe = popen(script, "we"); /* NOLINT(cert-env33-c): $PAGER is a shell command */
    if (!pager.pipe)
        return false;
    /* Ctrl-C is the pager's to act on, and quitting it early leaves the exit status as it is. */
    (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGPIPE, SIG_IGN);
    /* A message written straight to the terminal would tear the pager's screen. */
    if (isatty(STDERR_FILENO) && (pager.own_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0)
        (void)dup2(fileno(pager.pipe), STDERR_FILENO);
    return true;
}

static bool pass_on(const void *data, size_t size)
{
    if (pager.has_quit || tld_write_all(fileno(pager.pipe), data, size))
        return true;
    pager.has_quit = errno == EPIPE;
    restore_stderr();
    return pager.has_quit;
}

bool pager_write(const void *data, size_t size)
{
    if (pager.pipe)
        return pass_on(data, size);
    for (size_t i = 0; i < size && pager.lines_left > 0; i++)
        pager.lines_left -= ((const char *)data)[i] == '\n';
    if (pager.lines_left > 0)
        return tld_bytes_append(&pager.held, data, size);
    return start() && pass_on(pager.held.at, pager.held.count) && pass_on(data, size);
}

bool pager_close(void)
{
    const bool written =
        pager.pipe || tld_write_all(STDOUT_FILENO, pager.held.at, pager.held.count);
    restore_stderr();
    if (pager.pipe)
        (void)pclose(pager.pipe);
    pager.pipe = NULL;
    free(pager.held.at);
    pager.held = (tld_bytes){0};
    return written;
}
