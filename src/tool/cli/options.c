#include "cli/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "cli/command.h"
#include "cli/diagnostics.h"

enum {
    LONG_ONLY = 256
};

const struct option_spec option_specs[OPTION_COUNT] = {
#define X(id, name, letter, argument, help) {name, argument, help, letter},
    OPTIONS(X)
#undef X
};

struct getopt_tables {
    struct option names[OPTION_COUNT + 1];
    char letters[2 * OPTION_COUNT + 2];
};

static void fill_tables(struct getopt_tables *tables)
{
    *tables = (struct getopt_tables){.letters = ":"};
    char *letter = tables->letters + 1;
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        tables->names[id] =
            (struct option){spec->name, spec->argument != NULL, NULL, LONG_ONLY + id};
        if (spec->letter)
            *letter++ = spec->letter;
        if (spec->letter && spec->argument)
            *letter++ = ':';
    }
}

static enum option_id identify(int code, const char *word)
{
    if (code == ':')
        die("option %s needs a value", word);
    for (int id = 0; id < OPTION_COUNT; id++)
        if (code == LONG_ONLY + id || code == option_specs[id].letter)
            return (enum option_id)id;
    if (optopt >= LONG_ONLY)
        die("option --%s takes no value", option_specs[optopt - LONG_ONLY].name);
    if (optopt)
        die("unknown option -%c; try 'tldecode --help'", optopt);
    die("unknown option %s; try 'tldecode --help'", word);
}

void parse_options(struct options *options, int argc, char **argv)
{
    struct getopt_tables tables;
    fill_tables(&tables);
    /* Each use has a value, and so takes at least one word. */
    *options = (struct options){.uses = must_have(calloc((size_t)argc + 1, sizeof *options->uses))};
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        const enum option_id id = identify(code, argv[optind - 1]);
        options->given |= (option_set)1 << id;
        if (option_specs[id].argument)
            options->uses[options->use_count++] = (struct option_use){id, optarg};
    }
    /* getopt_long() moves the operands to the end, and so any "--" to just before them. */
    options->has_dashes = optind > 1 && strcmp(argv[optind - 1], "--") == 0;
    options->operands = argv + optind;
    options->operand_count = argc - optind;
}

void refuse_options(const struct options *options, option_set unwanted, const char *what, ...)
{
    char subject[TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(subject, sizeof subject, what);
    for (int id = 0; id < OPTION_COUNT; id++)
        if ((options->given & unwanted) >> id & 1)
            die("--%s has no use with %s; try 'tldecode %s --help'", option_specs[id].name, subject,
                options->command->name);
}

const char *next_value(const struct options *options, enum option_id id, size_t *at)
{
    while (*at < options->use_count)
        if (options->uses[(*at)++].id == id)
            return options->uses[*at - 1].value;
    return NULL;
}

const char *option_value(const struct options *options, enum option_id id)
{
    const char *last = NULL;
    size_t at = 0;
    for (const char *value; (value = next_value(options, id, &at));)
        last = value;
    return last;
}

uint64_t option_number(const struct options *options, enum option_id id, uint64_t least,
                       uint64_t most, uint64_t otherwise)
{
    const char *text = option_value(options, id);
    uint64_t number = otherwise;
    if (text && (!tld_parse_number(text, &number) || number < least))
        die("--%s takes a whole number from %" PRIu64 ", not '%s'", option_specs[id].name, least,
            text);
    if (text && number > most)
        die("--%s can be at most %" PRIu64, option_specs[id].name, most);
    return number;
}

uint64_t option_duration(const struct options *options, enum option_id id, const char *unit,
                         uint64_t otherwise)
{
    const char *text = option_value(options, id);
    if (!text)
        return otherwise;
    char whole[TLD_NUMBER_SIZE];
    uint64_t nanoseconds;
    const bool bare = text[strspn(text, "0123456789.")] == '\0';
    const int length = snprintf(whole, sizeof whole, "%s%s", text, bare ? unit : "");
    if (length >= (int)sizeof whole || !tld_parse_duration(whole, &nanoseconds))
        die("--%s takes a time such as 500ms or 30s, not '%s'", option_specs[id].name, text);
    return nanoseconds;
}

size_t choose(const char *name, const char *const *choices, const char *what)
{
    struct name_list list = {0};
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(name, choices[i]) == 0)
            return i;
        list_name(&list, "%s", choices[i]);
    }
    die("unknown %s '%s'; choose from %s", what, name, list.text);
}

bool next_item(const struct options *options, enum option_id id, struct items *items)
{
    if (!items->rest)
        items->rest = next_value(options, id, &items->at);
    if (!items->rest)
        return false;
    const char *item = items->rest + strspn(items->rest, " ");
    const size_t length = strcspn(item, ",");
    (void)snprintf(items->text, sizeof items->text, "%.*s",
                   (int)TLD_MIN(length, sizeof items->text), item);
    items->rest = item[length] ? item + length + 1 : NULL;
    return true;
}
