/*
 * Arm NN takes its keys from the first inference, and files later values by their position. Where a
 * later inference has fewer steps, this finds the steps that its values most likely belong to.
 */
#ifndef TLD_IMPORT_ARMNN_JSON_ALIGN_H
#define TLD_IMPORT_ARMNN_JSON_ALIGN_H

#include <stddef.h>
#include <tldecode/status.h>

#define ABSENT SIZE_MAX

/* How surprising it is that a step did not run again: 1 is as much as taking 2.7 times as long. */
#define NO_SURPRISE 0.0
#define SLIGHT_SURPRISE 0.5
#define GREAT_SURPRISE 4.0

/* A kernel or an event. */
struct step {
    uint64_t first; /* its time in the first inference */
    uint64_t later; /* the time under its key in the later one, if there is any */
    double absence; /* a surprise */
    size_t filed;   /* the result: the step under whose key its later time stands, or ABSENT */
};

/*
 * Only the first `present` steps have a later time. The work grows as the number of those times the
 * number of the others, which the caller keeps in bounds. Error: TLD_E_MEMORY.
 */
tld_status align_steps(struct step *steps, size_t count, size_t present);

#endif
