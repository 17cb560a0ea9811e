#include "record/script.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"

#define LONGEST_LINE 8190

static const struct command {
    const char *name;
    tld_packet_kind kind;
} commands[] = {
    {"LIST", TLD_PACKET_REQUEST_DIRECTORIES},
    {"SET", TLD_PACKET_SELECTION},
    {"WAIT", TLD_PACKET_UNKNOWN},
    {"ENABLE", TLD_PACKET_ACTIVATE},
    {"DISABLE", TLD_PACKET_DEACTIVATE},
};

struct line {
    const char *path;
    struct error *error;
    unsigned number;
    size_t length;
    char *rest; /* for strtok_r() alone: musl's makes it NULL at the last word */
};

static const char *next_word(struct line *line)
{
    return strtok_r(NULL, " \t", &line->rest);
}

static tld_status parse_number(const struct line *line, const char *word, const char *what,
                               uint64_t most, uint64_t *number)
{
    if (word && tld_parse_number(word, number) && *number <= most)
        return TLD_OK;
    return error_set(line->error, "%s:%u: expected %s up to %" PRIu64 ", not '%s'", line->path,
                     line->number, what, most, word ? word : "");
}

static tld_status parse_selection(struct script *script, struct line *line, tld_selection *out)
{
    uint64_t number = 0;
    TLD_TRY(parse_number(line, next_word(line), "a period in microseconds", UINT32_MAX, &number));
    /* A uid takes at least a digit and a space. */
    uint16_t *uids = tld_arena_alloc(&script->storage, line->length / 2 + 1, sizeof *uids);
    if (!uids)
        return TLD_E_MEMORY;
    *out =
        (tld_selection){.kind = TLD_PACKET_SELECTION, .period_us = (uint32_t)number, .uids = uids};
    for (const char *word; (word = next_word(line));) {
        TLD_TRY(parse_number(line, word, "a counter's uid", UINT16_MAX, &number));
        uids[out->uid_count++] = (uint16_t)number;
    }
    return TLD_OK;
}

static tld_status parse_step(struct script *script, struct line *line, const char *name)
{
    const struct command *command = commands;
    while (strcasecmp(name, command->name) != 0)
        if (++command == commands + TLD_COUNT(commands))
            return error_set(line->error,
                             "%s:%u: unknown command '%s' on line %u; the commands are LIST, SET, "
                             "WAIT, ENABLE and DISABLE",
                             line->path, line->number, name, line->number);

    struct step step = {.kind = command->kind};
    if (step.kind == TLD_PACKET_SELECTION)
        TLD_TRY(parse_selection(script, line, &step.selection));
    else if (step.kind == TLD_PACKET_UNKNOWN)
        TLD_TRY(parse_number(line, next_word(line), "a time in microseconds", UINT64_MAX / 4000,
                             &step.wait_us));
    const char *extra = next_word(line);
    if (extra)
        return error_set(line->error, "%s:%u: unexpected '%s' after %s", line->path, line->number,
                         extra, command->name);
    script->activates |= step.kind == TLD_PACKET_ACTIVATE;
    return TLD_APPEND(script->steps, step) ? TLD_OK : TLD_E_MEMORY;
}

tld_status script_parse(struct script *script, const char *text, const char *path,
                        struct error *error)
{
    char words[LONGEST_LINE + 1];
    for (struct line line = {path, error, 1}; *text; line.number++) {
        line.length = strcspn(text, "\r\n");
        if (line.length > LONGEST_LINE)
            return error_set(error, "%s:%u: the line is too long, or is not text", path,
                             line.number);
        (void)snprintf(words, sizeof words, "%.*s", (int)strcspn(text, "#\r\n"), text);
        const char *name = strtok_r(words, " \t", &line.rest);
        if (name)
            TLD_TRY(parse_step(script, &line, name));
        text += line.length;
        text += *text == '\r';
        text += *text == '\n';
    }
    return TLD_OK;
}

void script_free(struct script *script)
{
    free(script->steps.at);
    tld_arena_free(&script->storage);
}
