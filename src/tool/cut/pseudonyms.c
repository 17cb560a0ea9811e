#include "cut/pseudonyms.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "base/number.h"
#include "profile/store.h"

#define STEM "anon"

enum {
    MOST_UNDERSCORES = 64,
    MOST_MARKS = 256 /* in one name; the rest of it is replaced as a whole */
};

/* Part of a name. */
struct text {
    const char *at;
    const char *end;
};

/*
 * Each mark is a start, a name and, for some, a joint, a second name and an ending. '#' stands for
 * a number. profile/marks.c and compare/fusion.c read these.
 */
static const struct mark {
    const char *start;
    const char *joint;
    const char *ending;
} marks[] = {
    {"fused-", "-into-"},
    {"folded-", "-into-"},
    {"[ ", " (#) -> ", " (#) ]"},
    {"convert_fp32_to_fp16-#-"},
    {"convert_fp16_to_fp32-#-"},
    {"convert_fp32_to_bf16-#-"},
    {"convert_bf16_to_fp32-#-"},
    {"Reshape_for:"},
    {"as_reshape-"},
    {"Constant:"},
};

void pseudonyms_avoid(struct pseudonyms *pseudonyms, const char *text)
{
    while ((text = strstr(text, STEM))) {
        text += strlen(STEM);
        const size_t underscores = strspn(text, "_");
        if (text[underscores] >= '0' && text[underscores] <= '9' && underscores < MOST_UNDERSCORES)
            pseudonyms->underscores = TLD_MAX(pseudonyms->underscores, underscores + 1);
    }
}

static size_t length_of(struct text text)
{
    return (size_t)(text.end - text.at);
}

static void put(struct pseudonyms *pseudonyms, const char *at, size_t size)
{
    pseudonyms->failed |= size > 0 && !tld_bytes_append(&pseudonyms->result, at, size);
}

/* 0 without memory. */
static uint32_t number_of(struct pseudonyms *pseudonyms, struct text text)
{
    const char *name = tld_arena_copy(&pseudonyms->text, text.at, length_of(text));
    if (!name)
        return 0;
    uint64_t key = tld_name_key(pseudonyms->seed, name);
    for (uint32_t number; (number = tld_map_get(&pseudonyms->number_by_name, key)); key++)
        if (strcmp(pseudonyms->names.at[number - 1], name) == 0)
            return number;
    const uint32_t number = (uint32_t)pseudonyms->names.count + 1;
    const bool added = TLD_APPEND(pseudonyms->names, name) &&
                       tld_map_put(&pseudonyms->number_by_name, key, number);
    return added ? number : 0;
}

static void put_plain_name(struct pseudonyms *pseudonyms, struct text name)
{
    const size_t length = length_of(name);
    if (length == 0 || (length == strlen(TLD_UNNAMED) && !memcmp(name.at, TLD_UNNAMED, length))) {
        put(pseudonyms, name.at, length);
        return;
    }
    const uint32_t number = number_of(pseudonyms, name);
    char digits[TLD_NUMBER_SIZE];
    pseudonyms->failed |= number == 0;
    put(pseudonyms, STEM, strlen(STEM));
    for (size_t i = 0; i < pseudonyms->underscores; i++)
        put(pseudonyms, "_", 1);
    put(pseudonyms, digits, (size_t)(tld_format_number(digits, number) - digits));
}

/* What follows `pattern` at the start of `text`, or NULL if it is not there. */
static const char *after(struct text text, const char *pattern)
{
    for (; *pattern; pattern++) {
        const char *from = text.at;
        while (*pattern == '#' && text.at < text.end && *text.at >= '0' && *text.at <= '9')
            text.at++;
        if (*pattern != '#' && text.at < text.end && *text.at == *pattern)
            text.at++;
        if (text.at == from)
            return NULL;
    }
    return text.at;
}

/* The first place of `pattern` in `text`; its `at` is NULL if there is none. */
static struct text find(struct text text, const char *pattern)
{
    for (; text.at < text.end; text.at++) {
        const char *end = after(text, pattern);
        if (end)
            return (struct text){text.at, end};
    }
    return (struct text){0};
}

static struct text find_ending(struct text text, const char *pattern)
{
    struct text found = find(text, pattern);
    while (found.at && found.end != text.end)
        found = find((struct text){found.at + 1, text.end}, pattern);
    return found;
}

/* A name with a mark, in pieces. A mark with no joint has only a second name. */
struct reading {
    struct text start, first, joint, second, ending;
};

static bool read_mark(const struct mark *mark, struct text name, struct reading *reading)
{
    const char *inside = after(name, mark->start);
    if (!inside)
        return false;
    const struct text rest = {inside, name.end};
    const struct text joint = mark->joint ? find(rest, mark->joint) : (struct text){inside, inside};
    if (!joint.at)
        return false;
    const struct text ending = mark->ending
                                   ? find_ending((struct text){joint.end, name.end}, mark->ending)
                                   : (struct text){name.end, name.end};
    *reading = (struct reading){
        {name.at, inside}, {inside, joint.at}, joint, {joint.end, ending.at}, ending};
    return ending.at != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): `marks_left` bounds it. */
static void put_name(struct pseudonyms *pseudonyms, struct text name, unsigned *marks_left)
{
    struct reading reading;
    for (size_t i = 0; *marks_left > 0 && i < TLD_COUNT(marks); i++) {
        if (!read_mark(&marks[i], name, &reading))
            continue;
        --*marks_left;
        put(pseudonyms, reading.start.at, length_of(reading.start));
        put_name(pseudonyms, reading.first, marks_left);
        put(pseudonyms, reading.joint.at, length_of(reading.joint));
        put_name(pseudonyms, reading.second, marks_left);
        put(pseudonyms, reading.ending.at, length_of(reading.ending));
        return;
    }
    put_plain_name(pseudonyms, name);
}

const char *pseudonym_of(struct pseudonyms *pseudonyms, const char *name)
{
    unsigned marks_left = MOST_MARKS;
    if (pseudonyms->names.count == 0)
        pseudonyms->seed = tld_fresh_seed(pseudonyms);
    pseudonyms->result.count = 0;
    put_name(pseudonyms, (struct text){name, name + strlen(name)}, &marks_left);
    put(pseudonyms, "", 1);
    return pseudonyms->failed ? NULL : (const char *)pseudonyms->result.at;
}

void pseudonyms_free(struct pseudonyms *pseudonyms)
{
    free(pseudonyms->names.at);
    tld_map_free(&pseudonyms->number_by_name);
    tld_arena_free(&pseudonyms->text);
    free(pseudonyms->result.at);
}
