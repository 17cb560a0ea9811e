#include "table/short_forms.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "table/display.h"

enum {
    MOST_NEIGHBOURS = 1024 /* that a text is held against, on each side of it */
};

/* The key under which `text` is, or would be. */
static uint64_t key_of(const tld_short_forms *forms, const char *text)
{
    uint64_t key = tld_name_key(forms->seed, text);
    for (uint32_t place; (place = tld_map_get(&forms->by_text, key)); key++)
        if (strcmp(forms->items.at[place - 1].text, text) == 0)
            break;
    return key;
}

tld_status tld_short_forms_add(tld_short_forms *forms, const char *text)
{
    if (forms->items.count == 0)
        forms->seed = tld_fresh_seed(forms);
    const uint64_t key = key_of(forms, text);
    if (tld_map_get(&forms->by_text, key))
        return TLD_OK;
    return TLD_APPEND(forms->items, (tld_short_form){text}) &&
                   tld_map_put(&forms->by_text, key, (uint32_t)forms->items.count)
               ? TLD_OK
               : TLD_E_MEMORY;
}

const char *tld_short_form_of(const tld_short_forms *forms, const char *text)
{
    const uint32_t place = tld_map_get(&forms->by_text, key_of(forms, text));
    return place && forms->items.at[place - 1].form ? forms->items.at[place - 1].form : text;
}

void tld_short_forms_free(tld_short_forms *forms)
{
    free(forms->items.at);
    tld_map_free(&forms->by_text);
    tld_arena_free(&forms->storage);
}

struct character {
    size_t start; /* in the text */
    unsigned width;
    bool kept;
};

/* Chooses the characters of one text to keep. Each run of the others becomes an ellipsis. */
struct cutter {
    const char *text;
    TLD_ARRAY(struct character) characters;
    size_t room; /* the columns that are still free */
};

static bool start_cutting(struct cutter *cutter, const char *text, size_t width)
{
    cutter->text = text;
    cutter->characters.count = 0;
    cutter->room = width - 1;
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        const size_t start = (size_t)(at - text);
        const tld_glyph glyph = tld_next_glyph(&at, end);
        if (!TLD_APPEND(cutter->characters, (struct character){start, TLD_MAX(glyph.width, 1)}))
            return false;
    }
    return true;
}

static bool is_kept(const struct cutter *cutter, size_t index)
{
    return index < cutter->characters.count && cutter->characters.at[index].kept;
}

/* The character takes the place of an ellipsis, and may leave one on either side. */
static bool keep(struct cutter *cutter, size_t index)
{
    struct character *character = &cutter->characters.at[index];
    const size_t gaps = (size_t)(index > 0 && !is_kept(cutter, index - 1)) +
                        (index + 1 < cutter->characters.count && !is_kept(cutter, index + 1));
    const size_t cost = character->width + gaps - 1;
    if (character->kept || cost > cutter->room)
        return false;
    cutter->room -= cost;
    return character->kept = true;
}

/* The character that holds that byte, or the last one. */
static void keep_byte(struct cutter *cutter, size_t byte)
{
    size_t index = TLD_MIN(byte, cutter->characters.count - 1);
    while (cutter->characters.at[index].start > byte)
        index--;
    (void)keep(cutter, index);
}

/* In sorted order, a text parts from the others wherever fewer bytes are shared than so far. */
static void keep_forks(struct cutter *cutter, const tld_short_form *sorted, size_t count,
                       size_t own)
{
    size_t least = SIZE_MAX;
    for (size_t i = own; i > 0 && own - i < MOST_NEIGHBOURS; i--)
        if (sorted[i].shared < least)
            keep_byte(cutter, least = sorted[i].shared);
    least = SIZE_MAX;
    for (size_t i = own + 1; i < count && i - own < MOST_NEIGHBOURS; i++)
        if (sorted[i].shared < least)
            keep_byte(cutter, least = sorted[i].shared);
}

/* Adds a character on each side of all that is kept. False if there was room for none. */
static bool widen(struct cutter *cutter)
{
    bool widened = false;
    bool after_kept = false;
    for (size_t i = 0; i < cutter->characters.count; i++) {
        const bool was_kept = is_kept(cutter, i);
        if (after_kept || is_kept(cutter, i + 1))
            widened |= keep(cutter, i);
        after_kept = was_kept;
    }
    return widened;
}

/* `out` has TLD_DISPLAY_SIZE bytes. */
static void spell(const struct cutter *cutter, char *out, const char *tag)
{
    const struct character *characters = cutter->characters.at;
    for (size_t i = 0, count = cutter->characters.count; i < count; i++) {
        const char *start = cutter->text + characters[i].start;
        const size_t size =
            i + 1 < count ? characters[i + 1].start - characters[i].start : strlen(start);
        if (characters[i].kept)
            out = (char *)memcpy(out, start, size) + size;
        else if (i == 0 || characters[i - 1].kept)
            out += sprintf(out, "…");
    }
    memcpy(out, tag, strlen(tag) + 1);
}

struct maker {
    tld_short_forms *forms;
    size_t width;
    tld_short_form *sorted;
    struct cutter cutter;
    tld_map taken; /* the hashes of the forms so far */
};

/* Sets `*is_new` if no text has had that form. */
static tld_status take(struct maker *maker, const char *form, bool *is_new)
{
    const uint64_t key = tld_name_key(maker->forms->seed, form);
    *is_new = !tld_map_get(&maker->taken, key);
    return tld_map_put(&maker->taken, key, true) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status differ_at_their_ends(struct maker *maker, bool *differ)
{
    *differ = true;
    for (size_t i = 0; *differ && i < maker->forms->items.count; i++) {
        char form[TLD_DISPLAY_SIZE];
        *tld_display_text(form, maker->forms->items.at[i].text, maker->width, false).end = '\0';
        TLD_TRY(take(maker, form, differ));
    }
    tld_map_free(&maker->taken);
    return TLD_OK;
}

static tld_status cut(struct maker *maker, size_t own, const char *tag, char *form)
{
    struct cutter *cutter = &maker->cutter;
    if (!start_cutting(cutter, maker->sorted[own].text, maker->width - strlen(tag)))
        return TLD_E_MEMORY;
    keep_forks(cutter, maker->sorted, maker->forms->items.count, own);
    (void)keep(cutter, 0);
    while (widen(cutter))
        continue;
    spell(cutter, form, tag);
    return TLD_OK;
}

/* Where even the forks do not fit, a number at the end tells the texts apart. */
static tld_status make_form(struct maker *maker, size_t own)
{
    tld_short_forms *forms = maker->forms;
    char form[TLD_DISPLAY_SIZE];
    char tag[TLD_NUMBER_SIZE];
    bool is_new;
    TLD_TRY(cut(maker, own, "", form));
    TLD_TRY(take(maker, form, &is_new));
    if (!is_new && (size_t)snprintf(tag, sizeof tag, "~%zu", own + 1) < maker->width)
        TLD_TRY(cut(maker, own, tag, form));
    const uint32_t place = tld_map_get(&forms->by_text, key_of(forms, maker->sorted[own].text));
    forms->items.at[place - 1].form = tld_arena_string(&forms->storage, form);
    return forms->storage.failed ? TLD_E_MEMORY : TLD_OK;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(((const tld_short_form *)left)->text, ((const tld_short_form *)right)->text);
}

static tld_status make_forms(struct maker *maker)
{
    const size_t count = maker->forms->items.count;
    tld_short_form *sorted = maker->sorted = calloc(count, sizeof *sorted);
    if (!sorted)
        return TLD_E_MEMORY;
    memcpy(sorted, maker->forms->items.at, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_texts);
    for (size_t i = 1; i < count; i++)
        while (sorted[i].text[sorted[i].shared] == sorted[i - 1].text[sorted[i].shared])
            sorted[i].shared++;
    for (size_t i = 0; i < count; i++)
        TLD_TRY(make_form(maker, i));
    return TLD_OK;
}

tld_status tld_short_forms_make(tld_short_forms *forms, size_t width)
{
    struct maker maker = {forms, width};
    bool differ;
    tld_status status = differ_at_their_ends(&maker, &differ);
    if (status == TLD_OK && !differ)
        status = make_forms(&maker);
    free(maker.sorted);
    free(maker.cutter.characters.at);
    tld_map_free(&maker.taken);
    return status;
}
