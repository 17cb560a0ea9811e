#include "wire/layout.h"

#include <stdlib.h>
#include <string.h>
#include <tldecode/parser.h>

#include "base/compiler.h"

enum {
    UNKNOWN_WIDTH = UINT8_MAX
};

bool tld_is_integer_width(unsigned bytes)
{
    return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
}

bool tld_same_declaration(const tld_declaration *a, const tld_declaration *b)
{
    return a->id == b->id && strcmp(a->name, b->name) == 0 && strcmp(a->ui_name, b->ui_name) == 0 &&
           strcmp(a->arg_types, b->arg_types) == 0 && strcmp(a->arg_names, b->arg_names) == 0;
}

tld_declaration tld_copy_declaration(tld_arena *arena, const tld_declaration *declaration)
{
    return (tld_declaration){
        .id = declaration->id,
        .name = tld_arena_string(arena, declaration->name),
        .ui_name = tld_arena_string(arena, declaration->ui_name),
        .arg_types = tld_arena_string(arena, declaration->arg_types),
        .arg_names = tld_arena_string(arena, declaration->arg_names),
    };
}

static uint8_t width_of(char type, const tld_directory *directory)
{
    switch (type) {
    case 's':
        return 0;
    case 'I':
    case 'i':
    case 'F':
        return 4;
    case '@':
    case 'L':
    case 'l':
        return 8;
    case 'p':
        return directory->pointer_bytes;
    case 't':
        return directory->thread_id_bytes;
    default:
        return UNKNOWN_WIDTH;
    }
}

/* Steps over one name of a comma-separated list, and returns its length. */
static size_t skip_name(const char **list)
{
    const size_t length = strcspn(*list, ",");
    *list += length + ((*list)[length] == ',');
    return length;
}

static void plan_slots(tld_plan *plan, tld_slot *slots, const tld_directory *directory,
                       tld_arena *text)
{
    const char *names = plan->declaration.arg_names;
    plan->slots = slots;
    plan->readable = true;
    for (size_t i = 0; i < plan->slot_count; i++) {
        const char type = plan->declaration.arg_types[i];
        const char *name = names;
        const size_t length = skip_name(&names);
        slots[i] = (tld_slot){tld_arena_copy(text, name, length), type, width_of(type, directory)};
        plan->readable &= slots[i].width != UNKNOWN_WIDTH;
    }
}

static bool is_compatible(char type, char standard)
{
    return standard == 's' ? type == 's' : strchr("@tpILil", type) != NULL;
}

static uint8_t find_by_name(const tld_plan *plan, const char *name, size_t length, char type)
{
    for (size_t i = 0; i < plan->slot_count; i++) {
        const tld_slot *slot = &plan->slots[i];
        if (strncmp(slot->name, name, length) == 0 && !slot->name[length] &&
            is_compatible(slot->type, type))
            return (uint8_t)i;
    }
    return TLD_NO_FIELD;
}

/* Names decide, since an extra argument may come anywhere. If they were changed, places do. */
static bool find_fields(tld_plan *plan, tld_message_kind kind)
{
    const tld_declaration *standard = &tld_standard_directory()->declarations[kind];
    const size_t required = strlen(tld_old_directory()->declarations[kind].arg_types);
    const char *names = standard->arg_names;
    for (size_t i = 0; standard->arg_types[i]; i++) {
        const char *name = names;
        const size_t length = skip_name(&names);
        plan->fields[i] = find_by_name(plan, name, length, standard->arg_types[i]);
    }
    if (!memchr(plan->fields, TLD_NO_FIELD, required))
        return true;

    memset(plan->fields, TLD_NO_FIELD, sizeof plan->fields);
    size_t same = 0;
    for (; standard->arg_types[same] &&
           standard->arg_types[same] == plan->declaration.arg_types[same];
         same++)
        plan->fields[same] = (uint8_t)same;
    return same >= required;
}

static tld_message_kind recognise(tld_plan *plan)
{
    memset(plan->fields, TLD_NO_FIELD, sizeof plan->fields);
    for (tld_message_kind kind = 0; kind < TLD_MESSAGE_OTHER; kind++) {
        if (strcmp(plan->declaration.name, tld_standard_directory()->declarations[kind].name) ==
            0) {
            plan->incomplete = !find_fields(plan, kind);
            return plan->incomplete ? TLD_MESSAGE_OTHER : kind;
        }
    }
    return TLD_MESSAGE_OTHER;
}

static tld_shape shape_of(const tld_plan *plan)
{
    static const struct {
        tld_message_kind kind;
        const char *widths;
    } shapes[] = {
        [TLD_SHAPE_ENTITY] = {TLD_MESSAGE_ENTITY, "8"},
        [TLD_SHAPE_EVENT] = {TLD_MESSAGE_EVENT, "848"},
        [TLD_SHAPE_OLD_EVENT] = {TLD_MESSAGE_EVENT, "888"},
        [TLD_SHAPE_RELATIONSHIP] = {TLD_MESSAGE_RELATIONSHIP, "48888"},
        [TLD_SHAPE_OLD_RELATIONSHIP] = {TLD_MESSAGE_RELATIONSHIP, "4888"},
    };
    char widths[TLD_MAX_FIELDS + 1] = "";
    for (size_t i = 0; i < plan->slot_count; i++) {
        if (i == TLD_MAX_FIELDS || plan->fields[i] != i)
            return TLD_SHAPE_ANY;
        widths[i] = (char)('0' + plan->slots[i].width);
    }
    for (tld_shape shape = TLD_SHAPE_ENTITY; shape < TLD_COUNT(shapes); shape++)
        if (shapes[shape].kind == plan->kind && strcmp(shapes[shape].widths, widths) == 0)
            return shape;
    return TLD_SHAPE_ANY;
}

static tld_status compile(tld_plan *plan, const tld_declaration *declaration,
                          const tld_directory *directory, tld_arena *text)
{
    plan->slot_count = strlen(declaration->arg_types);
    if (plan->slot_count > TLD_MAX_ARGUMENTS)
        return TLD_E_LIMIT;
    plan->declaration = tld_copy_declaration(text, declaration);
    tld_slot *slots = tld_arena_alloc(text, plan->slot_count, sizeof *slots);
    if (text->failed)
        return TLD_E_MEMORY;
    plan_slots(plan, slots, directory, text);
    if (text->failed)
        return TLD_E_MEMORY;
    plan->kind = recognise(plan);
    return TLD_OK;
}

/* Directories repeat on request, and a repeat should cost no memory. */
static bool is_planned(const tld_plan *plan, const tld_declaration *declaration,
                       const tld_directory *directory)
{
    if (!tld_same_declaration(&plan->declaration, declaration))
        return false;
    for (size_t i = 0; i < plan->slot_count; i++)
        if (plan->slots[i].width != width_of(plan->slots[i].type, directory))
            return false;
    return true;
}

static tld_status declare(tld_layout *layout, const tld_declaration *declaration,
                          const tld_directory *directory)
{
    const uint32_t earlier = tld_map_get(&layout->plan_by_id, declaration->id);
    if (earlier && is_planned(&layout->plans.at[earlier - 1], declaration, directory))
        return TLD_OK;
    if (!earlier && layout->plans.count == TLD_MAX_DECLARATIONS)
        return TLD_E_LIMIT;

    tld_plan plan = {0};
    TLD_TRY(compile(&plan, declaration, directory, &layout->text));
    if (earlier)
        layout->plans.at[earlier - 1] = plan;
    else if (!TLD_APPEND(layout->plans, plan) ||
             !tld_map_put(&layout->plan_by_id, declaration->id, (uint32_t)layout->plans.count))
        return TLD_E_MEMORY;
    if (declaration->id < TLD_SHAPED_IDS)
        layout->shapes[declaration->id] = (uint8_t)shape_of(&plan);
    return TLD_OK;
}

tld_status tld_layout_add(tld_layout *layout, const tld_directory *directory)
{
    for (size_t i = 0; i < directory->declaration_count; i++)
        TLD_TRY(declare(layout, &directory->declarations[i], directory));
    return TLD_OK;
}

void tld_layout_free(tld_layout *layout)
{
    free(layout->plans.at);
    tld_map_free(&layout->plan_by_id);
    tld_arena_free(&layout->text);
    *layout = (tld_layout){0};
}
