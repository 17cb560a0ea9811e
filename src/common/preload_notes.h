/* What the preloaded library tells the recorder that started it: a connection for each note. */
#ifndef TLD_COMMON_PRELOAD_NOTES_H
#define TLD_COMMON_PRELOAD_NOTES_H

/* Holds the name of the abstract socket that takes the notes. */
#define NOTES_VARIABLE "TLDECODE_INJECT"

/* A note is one of these letters, and for some a text. */
enum note {
    NOTE_INJECTED = 'i',
    NOTE_OTHER_ARMNN = 'o',  /* the path of the library that holds it */
    NOTE_NO_ADAPTER = 'a',   /* why it cannot be loaded */
    NOTE_OWN_HANDLERS = 'h', /* the application consumes the stream itself */
    NOTE_SMALL_POOL = 'p',
    NOTE_HELD_BETWEEN = 'b', /* it had to wait, between inferences */
    NOTE_HELD_WITHIN = 'w',  /* and perhaps in the middle of one */
    NOTE_FORKED = 'f',       /* a child used its parent's runtime */
    NOTE_SEVERAL_RUNTIMES = 's',
    NOTE_UNDESCRIBED = 'd', /* what Arm NN threw */
};

enum {
    LONGEST_NOTE = 512
};

#endif
