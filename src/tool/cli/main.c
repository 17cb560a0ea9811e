/* Finds the command, checks its arguments and runs it. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/diagnostics.h"
#include "cli/output.h"

#define X(name) &name##_command,
static const struct command *const commands[] = {COMMANDS(X) NULL};
#undef X

/* A first word that is no command is a capture, unless it cannot well be one. */
static bool is_mistyped_command(const struct options *options)
{
    const char *word = options->operands[0];
    return strcmp(word, "-") != 0 && !strpbrk(word, "./") && access(word, F_OK) != 0;
}

/* Takes the command off the operands, if it is there. */
static const struct command *take_command(struct options *options)
{
    struct name_list names = {0};
    if (options->operand_count == 0)
        return NULL;
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(options->operands[0], commands[i]->name) == 0) {
            options->operands++;
            options->operand_count--;
            return commands[i];
        }
        list_name(&names, "%s", commands[i]->name);
    }
    if (is_mistyped_command(options))
        die("%s: no such file, and no such command; the commands are %s", options->operands[0],
            names.text);
    return NULL;
}

static const struct format *chosen_format(const struct options *options)
{
    const char *name = option_value(options, OPTION_FORMAT);
    struct name_list names = {0};
    size_t at = 0;
    for (const struct format *format; (format = next_format(options->command, &at));) {
        if (!name || strcmp(name, format->name) == 0)
            return format;
        list_name(&names, "%s", format->name);
    }
    if (name)
        die("unknown format '%s'; choose from %s", name, names.text);
    return NULL;
}

/* A file's name never chooses the format, so say what it holds if the name suggests another. */
static void point_out_format(const struct options *options)
{
    const char *path = option_value(options, OPTION_OUTPUT);
    const char *dot = path && !(options->given & TAKES(FORMAT)) ? strrchr(path, '.') : NULL;
    size_t at = 0;
    for (const struct format *format; dot && (format = next_format(options->command, &at));)
        if (format != options->format &&
            (strcasecmp(dot + 1, format->name) == 0 ||
             (format->extension && strcasecmp(dot + 1, format->extension) == 0)))
            say("wrote %s in the %s format, which is the default; for %s, add -f %s", path,
                options->format->name, format->name, format->name);
    if (dot && options->format && options->command != &report_command &&
        strcasecmp(dot, ".html") == 0)
        say("wrote %s in the %s format, which is the default; for html, use report -f html", path,
            options->format->name);
}

static int print_about(const struct options *options, const struct command *command)
{
    tld_writer *out = output_open(&(struct options){.given = options->given & TAKES(NO_PAGER)});
    if (options->given & TAKES(HELP))
        put_help(out, commands, command, options);
    else
        tld_putf(out, "tldecode %s\n", tld_version());
    output_close();
    return STATUS_FINE;
}

static int run(struct options *options)
{
    const struct command *named = take_command(options);
    if (options->given & (TAKES(HELP) | TAKES(VERSION)))
        return print_about(options, named);

    const struct command *command = options->command = named ? named : &show_command;
    refuse_options(options, ~command->options, "%s", command->name);
    if (options->operand_count < command->least_operands ||
        options->operand_count > command->most_operands)
        die("usage: tldecode %s [OPTION...] %s; try 'tldecode --help'", command->name,
            command->operands);
    if (options->given & TAKES(QUIET))
        set_quiet();
    options->format = chosen_format(options);
    const int status = command->run(options);
    if (status != STATUS_TROUBLE && output_is_complete())
        point_out_format(options);
    return status;
}

int main(int argc, char **argv)
{
    /* A reader that has seen enough, like head, ends the program in silence whatever we inherit. */
    (void)signal(SIGPIPE, SIG_DFL);
    /* A file size limit is then a write error like any other. */
    (void)signal(SIGXFSZ, SIG_IGN);

    /* A file that took the place of a closed stderr would get our messages. Writes here fail. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);

    struct options options;
    parse_options(&options, argc, argv);
    const int status = run(&options);
    free(options.uses);
    return status;
}
