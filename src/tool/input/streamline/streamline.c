#include "input/streamline/streamline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "input/folder.h"
#include "input/streamline/counters.h"
#include "input/streamline/zip.h"

enum member {
    DATA,
    CAPTURED,
    EVENTS,
    MEMBER_COUNT /* of those that are read */
};

const char *const streamline_files[] = {
    [DATA] = "0000000000",
    [CAPTURED] = "captured.xml",
    [EVENTS] = "events.xml",
    "counters.xml",
    NULL,
};

struct apc {
    const struct receiver *receiver;
    struct frames frames;
    struct channels channels;
    struct counters counters;
    char *folder; /* in a zip: where its files are */
    bool has[MEMBER_COUNT];
};

bool streamline_probe(struct source *source)
{
    return zip_probe(source) || frames_probe(source);
}

static tld_status take_frame(struct apc *apc)
{
    switch (apc->frames.frame.kind) {
    case FRAME_SUMMARY:
        counters_take_summary(&apc->counters, &apc->frames);
        return TLD_OK;
    case FRAME_COUNTERS:
        return apc->receiver->add_counters ? counters_take(&apc->counters, &apc->frames) : TLD_OK;
    case FRAME_METADATA:
    case FRAME_PACKET:
        return channels_take(&apc->channels, &apc->frames);
    default:
        return TLD_OK;
    }
}

static bool is_empty(struct source *source)
{
    return source_peek(source, 1) == 0 && source->status == TLD_OK;
}

static tld_status read_data(struct apc *apc, struct source *source)
{
    if (is_empty(source))
        return refuse_input(&apc->receiver->problems, TLD_RULE_UNREADABLE,
                            "is a Streamline capture whose data file, %s, is empty; capture "
                            "again, and let gatord end by itself or with Ctrl-C before copying it",
                            streamline_files[DATA]);
    apc->frames.source = source;
    apc->frames.problems = &apc->receiver->problems;
    do {
        TLD_TRY(frames_next(&apc->frames));
        TLD_TRY(take_frame(apc));
    } while (apc->frames.frame.kind != FRAME_NONE);
    return source->status == TLD_E_MEMORY ? TLD_E_MEMORY : channels_flush(&apc->channels);
}

static tld_status read_member(struct apc *apc, enum member member, struct source *source)
{
    if (member == DATA)
        return read_data(apc, source);
    if (!apc->receiver->add_counters)
        return TLD_OK;
    return member == CAPTURED ? catalog_read_captured(&apc->counters.catalog, source)
                              : catalog_read_events(&apc->counters.catalog, source);
}

/* `error` gets the cause if the file is there but cannot be opened. */
static tld_status read_from_folder(struct apc *apc, enum member member, struct error *error)
{
    struct file file;
    if (!file_open_in(&file, apc->receiver->folder, streamline_files[member])) {
        if (errno != ENOENT)
            (void)error_set(error, "%s", strerror(errno));
        return TLD_OK;
    }
    const tld_status status = read_member(apc, member, &file.source);
    source_close(&file.source);
    return status;
}

static tld_status read_from_zip(void *user, const char *path, struct source *content)
{
    struct apc *apc = user;
    const char *slash = strrchr(path, '/');
    const size_t folder_length = slash ? (size_t)(slash + 1 - path) : 0;
    enum member member = DATA;
    while (member < MEMBER_COUNT && strcmp(path + folder_length, streamline_files[member]) != 0)
        member++;
    if (member == MEMBER_COUNT)
        return TLD_OK;
    if (!apc->folder && !(apc->folder = strndup(path, folder_length)))
        return TLD_E_MEMORY;
    if (apc->has[member] || strlen(apc->folder) != folder_length ||
        strncmp(apc->folder, path, folder_length) != 0)
        return refuse_input(&apc->receiver->problems, TLD_RULE_UNREADABLE,
                            "is a zip with the files of more than one Streamline capture; unpack "
                            "it, and name one .apc folder");
    apc->has[member] = member != DATA || is_empty(content) || frames_probe(content);
    return apc->has[member] ? read_member(apc, member, content) : TLD_OK;
}

static tld_status read_zip(struct apc *apc, struct source *source)
{
    TLD_TRY(zip_read(source, read_from_zip, apc, &apc->receiver->problems));
    if (apc->has[DATA])
        return TLD_OK;
    return refuse_input(&apc->receiver->problems, TLD_RULE_UNREADABLE,
                        "is a zip in which no Streamline data (NAME.apc/%s) was found; unpack it, "
                        "and name the capture in it",
                        streamline_files[DATA]);
}

static tld_status read_unzipped(struct apc *apc, struct source *data)
{
    if (apc->receiver->folder) {
        TLD_TRY(read_from_folder(apc, CAPTURED, &apc->counters.catalog.captured.error));
        TLD_TRY(read_from_folder(apc, EVENTS, &apc->counters.catalog.events.error));
    }
    return read_data(apc, data);
}

static tld_status read_capture(struct apc *apc, struct source *source)
{
    TLD_TRY(zip_probe(source) ? read_zip(apc, source) : read_unzipped(apc, source));
    TLD_TRY(counters_deliver(&apc->counters, &apc->channels));
    return channels_close(&apc->channels);
}

tld_status streamline_read(struct source *source, const struct receiver *receiver)
{
    struct apc *apc = calloc(1, sizeof *apc);
    if (!apc)
        return TLD_E_MEMORY;
    apc->receiver = apc->channels.receiver = receiver;
    const tld_status status = read_capture(apc, source);
    channels_free(&apc->channels);
    counters_free(&apc->counters);
    free(apc->folder);
    free(apc);
    return status;
}
