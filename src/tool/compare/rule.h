/* Whether a layer got slower, and how sure that is. docs/ci.md explains the rule, and scores it. */
#ifndef TLD_COMPARE_RULE_H
#define TLD_COMPARE_RULE_H

#include "compare/side.h"

/* With no gaps to go by, a machine is taken to vary by up to this factor. */
#define WIDEST_DRIFT 3.0

/* The machine's part in the change of one network's layers. */
struct drift {
    double ratio;
    double allowance; /* a factor on the threshold: a slow machine slows operators unevenly */
    bool is_broad;    /* most layers moved further than the machine explains */
    bool is_assumed;  /* no gaps bear it out, so it may as well be a change in most layers */
};

/*
 * `layers` is the median ratio of the layers' floors, and `gaps` that of the pauses between
 * workloads. Either may be NaN, and with both, so is the drift.
 */
struct drift find_drift(double layers, double gaps, double threshold);

/* Why a layer's verdict is what it is. */
enum reason {
    REASON_NONE,
    REASON_TOO_SMALL, /* it moved past the threshold, but that is little of the work */
    REASON_TOO_FEW,   /* samples, or layers to measure the drift by */
    REASON_NOISE,     /* it moved past the threshold, but so might it by chance */
    REASON_TAIL,      /* this and the rest are sure: its slowest tenth moved, */
    REASON_MEDIAN,    /* its median did, */
    REASON_FLOOR      /* or even its best times did */
};

/* A layer on one side. */
struct standing {
    const struct figures *layer;
    const struct network_figures *network;
};

/* Whether there are enough samples for any verdict on it. */
bool is_well_sampled(const struct figures *layer);

/* Whether `to` is slower than `from`. With the sides swapped and the drift inverted: faster. */
enum reason test_slower(struct standing from, struct standing to, struct drift drift,
                        double threshold);

#endif
