#include "compare/fusion.h"

#include <string.h>

static const char joint[] = "-into-";

struct splitter {
    known_fn *is_known;
    const void *user;
};

/* The length of the "fused-" or "folded-" that starts a piece, or 0. */
static size_t mark_length(struct piece piece)
{
    const size_t length = strncmp(piece.name, "fused-", strlen("fused-")) == 0 ? strlen("fused-")
                          : strncmp(piece.name, "folded-", strlen("folded-")) == 0
                              ? strlen("folded-")
                              : 0;
    return length <= piece.length ? length : 0;
}

static const char *next_joint(struct piece piece, const char *from)
{
    return memmem(from, (size_t)(piece.name + piece.length - from), joint, strlen(joint));
}

/* A known name is the likeliest. A mark without its joint, or the reverse, is unlikely. */
static int likelihood(const struct splitter *splitter, struct piece piece)
{
    if (splitter->is_known && splitter->is_known(splitter->user, piece.name, piece.length))
        return 2;
    const size_t mark = mark_length(piece);
    const bool has_joint = next_joint(piece, piece.name + mark) != NULL;
    if (mark == 0)
        return has_joint ? -2 : 0;
    return has_joint ? 1 : -1;
}

/* Cuts at the joint that leaves the likeliest names. False if the piece is no fusion. */
static bool cut(const struct splitter *splitter, struct piece whole, struct piece *guest,
                struct piece *host)
{
    const size_t mark = mark_length(whole);
    const char *start = whole.name + mark;
    const char *end = whole.name + whole.length;
    const enum piece_kind kind = mark == strlen("fused-") ? PIECE_FUSED : PIECE_FOLDED;
    bool found = false;
    int highest = 0;
    const char *at = mark ? next_joint(whole, start) : NULL;
    for (int tries = 0; at && tries < 2 * MOST_FUSED; tries++, at = next_joint(whole, at + 1)) {
        const char *rest = at + strlen(joint);
        const struct piece left = {start, (size_t)(at - start), kind};
        const struct piece right = {rest, (size_t)(end - rest), whole.kind};
        const int score = likelihood(splitter, left) + likelihood(splitter, right);
        if (found && score <= highest)
            continue;
        found = true;
        highest = score;
        *guest = left;
        *host = right;
    }
    return found;
}

struct fusion split_fusion(const char *name, known_fn *is_known, const void *user)
{
    const struct splitter splitter = {is_known, user};
    struct fusion fusion = {{{name, strlen(name), PIECE_HOST}}, 1};
    for (size_t i = 0; i < fusion.count && fusion.count < MOST_FUSED;) {
        struct piece *piece = &fusion.pieces[i];
        struct piece guest;
        struct piece host;
        if (!cut(&splitter, *piece, &guest, &host)) {
            i++;
            continue;
        }
        memmove(piece + 1, piece, (fusion.count++ - i) * sizeof *piece);
        piece[0] = guest.kind == PIECE_FOLDED ? guest : host;
        piece[1] = guest.kind == PIECE_FOLDED ? host : guest;
    }
    return fusion;
}
