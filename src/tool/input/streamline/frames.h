/*
 * The frames of gatord's data file. Each is a little-endian u32 length and that many bytes, which
 * start with its type. Integers in a frame are "packed": signed LEB128. A frame is read through a
 * window of fixed size, so no length decides what is allocated.
 */
#ifndef TLD_INPUT_STREAMLINE_FRAMES_H
#define TLD_INPUT_STREAMLINE_FRAMES_H

#include <tldecode/parser.h>

#include "input/source.h"

enum {
    LONGEST_FRAME = 256 << 20,
    SUMMARY_WITHIN = 8 << 20 /* the bytes that are searched for the summary frame */
};

enum frame_kind {
    FRAME_NONE,     /* the file has ended */
    FRAME_OTHER,    /* of no use here */
    FRAME_SUMMARY,  /* the clocks at the start of the capture */
    FRAME_COUNTERS, /* a core, and then pairs of a key and a value */
    FRAME_METADATA, /* an Arm NN application's stream metadata packet */
    FRAME_PACKET    /* any other packet of its */
};

struct gator_frame {
    enum frame_kind kind;
    uint64_t offset;
    uint32_t length;
    size_t header_size; /* of all that comes before what `kind` describes */
    int64_t channel;    /* of a packet: which application sent it */
    bool big_endian;    /* of metadata */
};

/* Set the first two members, and zero the rest. */
struct frames {
    struct source *source;
    const tld_problem_sink *problems;
    struct gator_frame frame; /* the current one */
    size_t left;              /* how much of it is unread */
    uint64_t offset;          /* of window[start] in the file */
    size_t start;
    size_t end;
    uint8_t window[SOURCE_BLOCK];
};

/* Whether the source starts with frames that lead to a summary. It peeks. */
bool frames_probe(struct source *source);

/* Moves to the next frame, reporting and passing any damage. Errors: the sink's. */
tld_status frames_next(struct frames *frames);

/* The frame's next bytes, which last until the next call. None at its end, or at the file's. */
tld_chunk frames_take(struct frames *frames);

/* False if what remains of the frame does not start with a whole packed integer. */
bool frames_take_integer(struct frames *frames, int64_t *value);

#endif
