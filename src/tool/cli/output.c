#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"
#include "cli/atomic_file.h"
#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/pager.h"
#include "common/descriptor.h"
#include "input/folder.h"
#include "load/readers.h"

/* A process has one output, and signal handlers must reach it. */
static struct {
    const char *path; /* NULL for stdout */
    int fd;           /* -1 if the data is discarded */
    bool color;
    bool paged;
    bool is_complete;
    pid_t owner; /* of the file. A forked helper inherits our handlers, and must leave it alone */
    struct atomic_file file;
    tld_writer writer;
} output;

static _Noreturn void fail(void)
{
    die("cannot write %s: %s", output.path ? output.path : "standard output", strerror(errno));
}

static void discard(void)
{
    if (getpid() == output.owner)
        atomic_file_discard(&output.file);
}

static void discard_and_die(int number)
{
    discard();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

bool output_is_at(const char *path)
{
    struct stat target;
    const int found = output.path ? stat(output.path, &target) : fstat(STDOUT_FILENO, &target);
    return found == 0 && S_ISREG(target.st_mode) && is_file_at(&target, path);
}

void refuse_to_replace_files_of(const char *input)
{
    char path[PATH_MAX];
    for (const char *const *name = capture_folder_files(input); name && *name; name++)
        if (path_in(path, input, *name) && output_is_at(path))
            die("%s is part of the input; choose another file for the output", path);
}

void refuse_to_replace(const char *input)
{
    refuse_to_replace_files_of(input);
    if (output_is_at(input))
        die("%s is the input; choose another file for the output",
            output.path ? output.path : input);
}

/* The inputs are the operands, and the value of every other option that takes a FILE. */
static void refuse_to_replace_inputs(const struct options *options)
{
    for (int i = 0; i < options->operand_count; i++)
        refuse_to_replace(options->operands[i]);
    for (const struct option_use *use = options->uses; use < options->uses + options->use_count;
         use++)
        if (use->id != OPTION_OUTPUT && strcmp(option_specs[use->id].argument, "FILE") == 0)
            refuse_to_replace(use->value);
}

static void open_file(void)
{
    static const int fatal_signals[] = {FATAL_SIGNALS};
    const struct sigaction action = {.sa_handler = discard_and_die};
    output.owner = getpid();
    if (atexit(discard) != 0 || !atomic_file_open(&output.file, output.path))
        fail();
    output.fd = output.file.fd;
    for (size_t i = 0; i < TLD_COUNT(fatal_signals); i++)
        if (!signal_is_ignored(fatal_signals[i]))
            (void)sigaction(fatal_signals[i], &action, NULL);
}

static bool wants_color(const struct options *options)
{
    enum {
        AUTO,
        ALWAYS,
        NEVER
    };
    static const char *const choices[] = {"auto", "always", "never", NULL};
    const char *when = option_value(options, OPTION_COLOR);
    const size_t choice = when ? choose(when, choices, "--color value") : AUTO;
    const char *no_color = getenv("NO_COLOR");
    if (choice != AUTO)
        return choice == ALWAYS;
    return output_is_terminal() && !(no_color && *no_color) &&
           !tld_same_text(getenv("TERM"), "dumb");
}

/* Replacing what stdout is open on would undo the shell's >> and lose what others wrote there. */
static bool names_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static tld_status write_output(void *user, const void *data, size_t size)
{
    (void)user;
    if (output.fd >= 0 &&
        !(output.paged ? pager_write(data, size) : tld_write_all(output.fd, data, size)))
        fail();
    return TLD_OK;
}

/* Whether the output keeps up with an input that is still arriving, and so cannot be held back. */
static bool is_live(const struct options *options)
{
    struct stat input;
    if (!options->format || !(options->format->traits & FORMAT_STREAMED))
        return false;
    const char *path = options->operands[0];
    const int found = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input);
    return options->given & TAKES(FOLLOW) || found != 0 ||
           !(S_ISREG(input.st_mode) || S_ISDIR(input.st_mode));
}

tld_writer *output_open(const struct options *options)
{
    const char *path = option_value(options, OPTION_OUTPUT);
    output.path = names_stdout(path) ? NULL : path;
    output.fd = options->given & TAKES(QUIET) ? -1 : STDOUT_FILENO;
    if (output.path || output.fd >= 0)
        refuse_to_replace_inputs(options);
    if (output.path)
        open_file();
    output.color = wants_color(options);
    output.paged = !output.path && !(options->given & TAKES(NO_PAGER)) && !is_live(options) &&
                   pager_open(output_screen().height);
    tld_writer_init(&output.writer, write_output, NULL);
    return &output.writer;
}

void output_close(void)
{
    must(tld_writer_flush(&output.writer));
    if (output.path ? !atomic_file_commit(&output.file) : output.paged && !pager_close())
        fail();
    output.is_complete = true;
}

bool output_is_complete(void)
{
    return output.is_complete;
}

bool output_is_diverted(void)
{
    return output.path != NULL;
}

bool output_is_terminal(void)
{
    return isatty(output.fd);
}

bool output_has_color(void)
{
    return output.color;
}

struct screen output_screen(void)
{
    struct winsize size = {0};
    if (output_is_terminal())
        (void)ioctl(output.fd, TIOCGWINSZ, &size);
    return (struct screen){size.ws_col, size.ws_row};
}
