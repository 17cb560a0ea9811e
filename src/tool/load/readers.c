#include "load/readers.h"

#include "import/armnn_json/log.h"
#include "input/compressed.h"
#include "input/pcap.h"

static tld_status read_bare_stream(struct source *source, const struct receiver *receiver)
{
    uint8_t block[SOURCE_BLOCK];
    void *connection;
    TLD_TRY(receiver->open(receiver->user, NULL, &connection));
    for (size_t size; (size = source_read(source, block, sizeof block)) > 0;)
        TLD_TRY(receiver->data(connection, FROM_APPLICATION, block, size));
    return source->status == TLD_E_MEMORY ? TLD_E_MEMORY : receiver->close(connection);
}

/* They are tried in this order. A damaged stream can start with anything, so it comes last. */
static const struct input_reader readers[] = {
    {"a pcap", pcap_probe, pcap_read_connections,
     .no_stream = "no TCP connection that was searched in it carries an Arm NN stream; if its "
                  "snap length is short, the payloads were lost: capture with tcpdump -s 0"},
    {"a JSON profile", armnn_json_probe, .import = armnn_json_import},
    {"a bare stream", NULL, read_bare_stream},
};

static tld_status read_unpacked(struct source *source, const struct receiver *receiver,
                                tld_profile *profile, const struct input_reader **found)
{
    if (source_peek(source, 1) == 0)
        return TLD_OK;
    const struct input_reader *reader = readers;
    tld_status status = TLD_OK;
    while (reader->probe && (status = reader->probe(source, &receiver->problems)) == TLD_E_FORMAT)
        reader++;
    *found = reader;
    if (reader->probe && status != TLD_OK)
        return status;
    if (reader->read)
        return reader->read(source, receiver);
    return profile ? reader->import(source, profile, &receiver->problems) : TLD_OK;
}

tld_status read_input(struct source *source, const struct receiver *receiver, tld_profile *profile,
                      const struct input_reader **reader)
{
    struct unpacking unpacking;
    *reader = NULL;
    tld_status status = unpack(&unpacking, source, &receiver->problems);
    if (status == TLD_OK)
        status = read_unpacked(unpacking.layers[unpacking.depth], receiver, profile, reader);
    const tld_status ending = unpack_finish(&unpacking, &receiver->problems);
    return status == TLD_OK || ending == TLD_E_MEMORY ? ending : status;
}
