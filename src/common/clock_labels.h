/*
 * The labels in which a trace describes itself: its clocks, by which it is aligned with other
 * captures, its writer and its end. Nothing links to them, so other decoders pass them by. See
 * tldecode(5).
 */
#ifndef TLD_COMMON_CLOCK_LABELS_H
#define TLD_COMMON_CLOCK_LABELS_H

/* Followed by the version, as the software in a trace's metadata. */
#define TLD_TRACER_SOFTWARE "tldecode "

/* Followed by text that is the same for all processes whose clocks are. */
#define TLD_BOOT_LABEL "tldecode.boot "

/* Followed by CLOCK_MONOTONIC, a space and CLOCK_MONOTONIC_RAW, in nanoseconds, at one moment. */
#define TLD_CLOCKS_LABEL "tldecode.clocks "

/* Followed by text that is the same only for one program in one process. */
#define TLD_WRITER_LABEL "tldecode.writer "

/* The last label of a trace that names its writer, unless the program never closed the trace. */
#define TLD_END_LABEL "tldecode.end"

/* What is said of such a trace, in either format. */
#define TLD_UNFINISHED_TRACE                                                                       \
    "the trace was never closed, so its last regions may be missing: the program is still "        \
    "running, was killed, could not write, or called exec or _exit before tld_trace_stop()"

#endif
