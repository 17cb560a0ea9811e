/*
 * The labels in which a trace says what is needed to align it with other captures. Nothing links to
 * them, so a decoder that does not know them has no use for them. See tldecode(5).
 */
#ifndef TLD_COMMON_CLOCK_LABELS_H
#define TLD_COMMON_CLOCK_LABELS_H

/* Followed by the version, as the software in a trace's metadata. */
#define TLD_TRACER_SOFTWARE "tldecode "

/* Followed by text that is the same for all processes whose clocks are. */
#define TLD_BOOT_LABEL "tldecode.boot "

/* Followed by CLOCK_MONOTONIC, a space and CLOCK_MONOTONIC_RAW, in nanoseconds, at one moment. */
#define TLD_CLOCKS_LABEL "tldecode.clocks "

#endif
