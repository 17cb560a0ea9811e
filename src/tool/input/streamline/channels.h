/* Makes a stream of each application's packets, with its metadata first however late that came. */
#ifndef TLD_INPUT_STREAMLINE_CHANNELS_H
#define TLD_INPUT_STREAMLINE_CHANNELS_H

#include "input/receiver.h"
#include "input/streamline/frames.h"

enum {
    MOST_CHANNELS = 256,
    MOST_HELD = 8 << 20 /* bytes that wait for their metadata, in all channels together */
};

struct channel {
    int64_t id;
    void *connection;
    enum {
        CHANNEL_WAITING, /* for its metadata, while its packets gather in `held` */
        CHANNEL_FLOWING,
        CHANNEL_GAVE_UP /* it flows, without metadata */
    } state;
    bool big_endian;
    tld_bytes held;
};

/* Set `receiver`, and zero the rest. The functions fail as it does, or with TLD_E_MEMORY. */
struct channels {
    const struct receiver *receiver;
    struct channel at[MOST_CHANNELS];
    size_t count;
    size_t held;
    bool overflowed;
};

/* Takes the current frame, which is a FRAME_METADATA or a FRAME_PACKET. */
tld_status channels_take(struct channels *channels, struct frames *frames);

/* Passes on the packets whose metadata never came. */
tld_status channels_flush(struct channels *channels);

tld_status channels_close(struct channels *channels);
void channels_free(struct channels *channels);

#endif
