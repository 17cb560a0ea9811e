#include "input/streamline/channels.h"

#include <inttypes.h>
#include <stdlib.h>

/* Leaves `*found` NULL if there is no room for another. */
static tld_status find_channel(struct channels *channels, const struct gator_frame *frame,
                               struct channel **found)
{
    const struct receiver *receiver = channels->receiver;
    for (*found = channels->at; *found < channels->at + channels->count; ++*found)
        if ((*found)->id == frame->channel)
            return TLD_OK;
    if (channels->count < MOST_CHANNELS) {
        channels->count++;
        **found = (struct channel){.id = frame->channel, .big_endian = frame->big_endian};
        return receiver->open(receiver->user, NULL, &(*found)->connection);
    }
    *found = NULL;
    if (channels->overflowed)
        return TLD_OK;
    channels->overflowed = true;
    return tld_report(&receiver->problems, TLD_RULE_LIMIT, TLD_NO_OFFSET,
                      "the Streamline data has more than %d applications; those that start from "
                      "offset %" PRIu64 " are left out",
                      MOST_CHANNELS, frame->offset);
}

static tld_status release(struct channels *channels, struct channel *channel)
{
    const tld_bytes held = channel->held;
    channel->held = (tld_bytes){0};
    channels->held -= held.count;
    const tld_status status =
        held.count > 0
            ? channels->receiver->data(channel->connection, FROM_APPLICATION, held.at, held.count)
            : TLD_OK;
    free(held.at);
    return status;
}

static tld_status give_up(struct channels *channels, struct channel *channel)
{
    if (channel->state == CHANNEL_WAITING)
        channel->state = CHANNEL_GAVE_UP;
    return release(channels, channel);
}

static tld_status pass_on(struct channels *channels, struct channel *channel, tld_chunk bytes)
{
    if (channel->state != CHANNEL_WAITING)
        return channels->receiver->data(channel->connection, FROM_APPLICATION, bytes.data,
                                        bytes.size);
    channels->held += bytes.size;
    return tld_bytes_append(&channel->held, bytes.data, bytes.size) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status copy_packet(struct channels *channels, struct channel *channel,
                              struct frames *frames)
{
    for (tld_chunk bytes; (bytes = frames_take(frames)).size > 0;)
        TLD_TRY(pass_on(channels, channel, bytes));
    if (frames->left == 0)
        return TLD_OK;
    if (channel->state == CHANNEL_WAITING)
        TLD_TRY(give_up(channels, channel));
    return channels->receiver->lost(channel->connection, FROM_APPLICATION, frames->left,
                                    "the last frame is cut short");
}

static tld_status take_metadata(struct channels *channels, struct channel *channel,
                                struct frames *frames)
{
    /* In the middle of a stream, it would start another. */
    if (channel->state == CHANNEL_GAVE_UP)
        return tld_report(&channels->receiver->problems, TLD_RULE_NO_METADATA, TLD_NO_OFFSET,
                          "the metadata at offset %" PRIu64 " of the Streamline data is left out: "
                          "it came after more than %d MiB of packets",
                          frames->frame.offset, MOST_HELD >> 20);
    channel->state = CHANNEL_FLOWING;
    TLD_TRY(copy_packet(channels, channel, frames));
    return release(channels, channel);
}

tld_status channels_take(struct channels *channels, struct frames *frames)
{
    struct channel *channel;
    TLD_TRY(find_channel(channels, &frames->frame, &channel));
    if (!channel)
        return TLD_OK;
    if (frames->frame.kind == FRAME_METADATA)
        return take_metadata(channels, channel, frames);
    if (channel->state == CHANNEL_WAITING && channels->held + frames->left > MOST_HELD)
        TLD_TRY(give_up(channels, channel));
    return copy_packet(channels, channel, frames);
}

tld_status channels_flush(struct channels *channels)
{
    for (size_t i = 0; i < channels->count; i++)
        TLD_TRY(give_up(channels, &channels->at[i]));
    return TLD_OK;
}

tld_status channels_close(struct channels *channels)
{
    for (size_t i = 0; i < channels->count; i++)
        TLD_TRY(channels->receiver->close(channels->at[i].connection));
    return TLD_OK;
}

void channels_free(struct channels *channels)
{
    for (size_t i = 0; i < channels->count; i++)
        free(channels->at[i].held.at);
}
