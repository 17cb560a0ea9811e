#include "record/script.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "cli/diagnostics.h"

enum {
    LONGEST_LINE = 8192
};

static const char spaces[] = " \t\r\n";

struct line {
    const char *path;
    unsigned number;
    char *rest; /* for strtok_r() */
};

static const char *next_word(struct line *line)
{
    return strtok_r(NULL, spaces, &line->rest);
}

static uint64_t number_in(const struct line *line, const char *word, const char *what,
                          uint64_t most)
{
    uint64_t number;
    if (!word || !tld_parse_number(word, &number) || number > most)
        die("%s:%u: expected %s up to %llu, not '%s'", line->path, line->number, what,
            (unsigned long long)most, word ? word : "");
    return number;
}

static tld_selection read_selection(struct script *script, struct line *line)
{
    uint16_t uids[LONGEST_LINE / 2];
    tld_selection selection = {.kind = TLD_PACKET_SELECTION};
    selection.period_us =
        (uint32_t)number_in(line, next_word(line), "a period in microseconds", UINT32_MAX);
    for (const char *word; (word = next_word(line));)
        uids[selection.uid_count++] =
            (uint16_t)number_in(line, word, "a counter's uid", UINT16_MAX);
    uint16_t *kept =
        must_have(tld_arena_alloc(&script->storage, selection.uid_count, sizeof *kept));
    selection.uids = memcpy(kept, uids, selection.uid_count * sizeof *kept);
    return selection;
}

static struct step read_step(struct script *script, struct line *line, const char *command)
{
    static const struct {
        const char *name;
        tld_packet_kind kind;
    } known[] = {
        {"LIST", TLD_PACKET_REQUEST_DIRECTORIES},
        {"SET", TLD_PACKET_SELECTION},
        {"WAIT", TLD_PACKET_UNKNOWN},
        {"ENABLE", TLD_PACKET_ACTIVATE},
        {"DISABLE", TLD_PACKET_DEACTIVATE},
    };
    size_t i = 0;
    while (i < TLD_COUNT(known) && strcasecmp(command, known[i].name) != 0)
        i++;
    if (i == TLD_COUNT(known))
        die("%s:%u: unknown command '%s' on line %u; the commands are LIST, SET, WAIT, ENABLE and "
            "DISABLE",
            line->path, line->number, command, line->number);

    struct step step = {.kind = known[i].kind};
    if (step.kind == TLD_PACKET_SELECTION)
        step.selection = read_selection(script, line);
    else if (step.kind == TLD_PACKET_UNKNOWN)
        step.wait_ns =
            1000 * number_in(line, next_word(line), "a time in microseconds", UINT64_MAX / 4000);
    const char *extra = next_word(line);
    if (extra)
        die("%s:%u: unexpected '%s' after %s", line->path, line->number, extra, known[i].name);
    return step;
}

void script_read(struct script *script, const char *path)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    FILE *file = fopen(path, "re");
    if (!file)
        die("%s: %s", path, strerror(errno));
    char text[LONGEST_LINE];
    for (struct line line = {path, 1}; fgets(text, sizeof text, file); line.number++) {
        if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
            die("%s: is UTF-16; save it as UTF-8", path);
        if (!strchr(text, '\n') && !feof(file))
            die("%s:%u: the line is too long, or is not text", path, line.number);
        text[strcspn(text, "#")] = '\0';
        const size_t mark = strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0
                                ? strlen(byte_order_mark)
                                : 0;
        const char *command = strtok_r(text + mark, spaces, &line.rest);
        if (command)
            must_succeed(TLD_APPEND(script->steps, read_step(script, &line, command)));
    }
    if (ferror(file))
        die("%s: %s", path, strerror(errno));
    (void)fclose(file);
}

bool script_sends(const struct script *script, tld_packet_kind kind)
{
    for (size_t i = 0; i < script->steps.count; i++)
        if (script->steps.at[i].kind == kind)
            return true;
    return false;
}
