/* A timeline directory compiled into plans, by which messages are read and written. */
#ifndef TLD_WIRE_LAYOUT_H
#define TLD_WIRE_LAYOUT_H

#include <tldecode/status.h>
#include <tldecode/wire.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/map.h"

/* In the order of tld_standard_directory(). */
typedef enum tld_message_kind {
    TLD_MESSAGE_LABEL,
    TLD_MESSAGE_ENTITY,
    TLD_MESSAGE_EVENT_CLASS,
    TLD_MESSAGE_RELATIONSHIP,
    TLD_MESSAGE_EVENT,
    TLD_MESSAGE_OTHER
} tld_message_kind;

/* The layouts that make up nearly all of a real stream, which are read at fixed offsets. */
typedef enum tld_shape {
    TLD_SHAPE_ANY,
    TLD_SHAPE_ENTITY,
    TLD_SHAPE_EVENT,
    TLD_SHAPE_OLD_EVENT,
    TLD_SHAPE_RELATIONSHIP,
    TLD_SHAPE_OLD_RELATIONSHIP
} tld_shape;

enum {
    TLD_MAX_FIELDS = 5, /* of a known message */
    TLD_NO_FIELD = UINT8_MAX,
    TLD_SHAPED_IDS = 16, /* only ids under this have a shape */
};

typedef struct tld_slot {
    const char *name;
    char type;
    uint8_t width; /* 0 for a string */
} tld_slot;

typedef struct tld_plan {
    tld_declaration declaration;
    tld_message_kind kind;
    const tld_slot *slots; /* one for each argument */
    size_t slot_count;
    uint8_t fields[TLD_MAX_FIELDS]; /* the slot of each standard argument, or TLD_NO_FIELD */
    bool readable;                  /* false if a type letter is unknown, and so the size */
    bool incomplete;                /* it has a known message's name, but not its arguments */
} tld_plan;

/* One that is all zero declares nothing. */
typedef struct tld_layout {
    uint8_t shapes[TLD_SHAPED_IDS]; /* a tld_shape for each id */
    TLD_ARRAY(tld_plan) plans;
    tld_map plan_by_id; /* the index plus one */
    tld_arena text;
} tld_layout;

/*
 * Adds a directory's declarations; each replaces an earlier one with its id.
 * Errors: TLD_E_MEMORY; TLD_E_LIMIT for too many declarations or arguments.
 */
tld_status tld_layout_add(tld_layout *layout, const tld_directory *directory);
void tld_layout_free(tld_layout *layout);

static inline const tld_plan *tld_layout_find(const tld_layout *layout, uint32_t id)
{
    const uint32_t found = tld_map_get(&layout->plan_by_id, id);
    return found ? &layout->plans.at[found - 1] : NULL;
}

/* A known message's numbers, in the order of the standard directory; 0 for one that it lacks. */
static inline void tld_standard_fields(const tld_plan *plan, const tld_argument *arguments,
                                       uint64_t fields[TLD_MAX_FIELDS])
{
    for (size_t i = 0; i < TLD_MAX_FIELDS; i++)
        fields[i] = plan->fields[i] == TLD_NO_FIELD ? 0 : arguments[plan->fields[i]].number;
}

bool tld_same_declaration(const tld_declaration *a, const tld_declaration *b);

/* Copies a declaration's text into `arena`, which the caller checks for failure. */
tld_declaration tld_copy_declaration(tld_arena *arena, const tld_declaration *declaration);

bool tld_is_integer_width(unsigned bytes);

#endif
