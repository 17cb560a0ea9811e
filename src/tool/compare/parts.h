/*
 * A network as its author wrote it, so far as the names tell: each fused layer is several parts
 * again, and each part is known by what stays the same across backends, releases and edits.
 */
#ifndef TLD_COMPARE_PARTS_H
#define TLD_COMPARE_PARTS_H

#include "compare/fusion.h"
#include "compare/match_layers.h"

enum naming {
    NAMED,
    NUMBERED, /* by its position in a TFLite file, which an edit before it changes */
    UNNAMED,
    WITHHELD /* it may have a name, which the profile does not give */
};

struct part {
    tld_id id; /* of the layer that it is, or is in */
    const tld_layer *layer;
    struct piece piece;
    enum naming naming;
    uint64_t name;        /* the hash of its name as recorded */
    struct traits traits; /* here, names are without their positions */
    uint64_t position;    /* if it is numbered */
    uint64_t step;        /* from the position before */
    uint64_t op;          /* hashes, or 0 if unknown: its operator, */
    uint64_t layer_type;  /* and the layer type of which that is one function */
    double share;         /* of the network's time; 0 if unknown */
    uint32_t height;      /* the longest way from it to an output, or 0 if unknown */
    uint32_t constants;   /* that feed it */
    bool fell_back;       /* to CpuRef, in a network that has a faster backend */
    /* It is a constant, copy or conversion, which come and go with the release or backend. */
    bool is_auxiliary;
    struct part *before, *after; /* the nearest parts that are not auxiliary, or NULL */
    struct part *partner;
};

struct parts {
    struct part *at; /* in execution order */
    size_t count;
};

/* A hash of a name that leaves out any position, and whatever was fused into the layer. */
uint64_t stem_of_layer(uint64_t seed, const char *name);

/* Takes apart the layers, but not the regions, of two networks. Error: TLD_E_MEMORY. */
tld_status take_apart(const struct match *match, const tld_network *const networks[SIDES],
                      struct parts parts[SIDES], tld_arena *scratch);

#endif
