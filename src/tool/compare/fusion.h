/* Takes apart the name that Arm NN's optimiser gives a layer that it has made of several. */
#ifndef TLD_COMPARE_FUSION_H
#define TLD_COMPARE_FUSION_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_FUSED = 8 /* past this, what remains of a name is one piece */
};

struct piece {
    const char *name; /* within the whole name, so not NUL-terminated */
    size_t length;
    enum piece_kind {
        PIECE_HOST,   /* the layer that took the others in */
        PIECE_FUSED,  /* came after it, as an activation does */
        PIECE_FOLDED, /* came before it, as a padding does */
    } kind;
};

struct fusion {
    struct piece pieces[MOST_FUSED]; /* in the order of the data's flow */
    size_t count;
};

typedef bool known_fn(const void *user, const char *name, size_t length);

/*
 * "fused-relu-into-folded-pad-into-conv" is pad, conv and relu; any other name is one piece. Where
 * a layer's own name has "-into-" in it, `is_known`, which may be NULL, chooses the reading.
 */
struct fusion split_fusion(const char *name, known_fn *is_known, const void *user);

#endif
