/* An input's streams, and the packets of one. */
#include "tables/normal.h"
#include "tables/table.h"

#define STREAM_COLUMNS(X)                                                                          \
    X(STREAM_NUMBER, "stream", NUMBER, 0, "its number, for --stream")                              \
    X(STREAM_PID, "pid", NUMBER, 0, "the application's process id")                                \
    X(STREAM_PROCESS, "process", TEXT, 0, "its name")                                              \
    X(STREAM_SOFTWARE, "software", TEXT, 0, "the version that its Arm NN gives")                   \
    X(STREAM_BYTES, "bytes", NUMBER, 0, "the stream's size")                                       \
    X(STREAM_PACKETS, "packets", NUMBER, 0, "how many whole packets it has")                       \
    X(STREAM_MESSAGES, "messages", NUMBER, 0, "how many timeline messages")                        \
    X(STREAM_VERSION, "stream_version", NUMBER, LESSER, "as its directory gives it")               \
    X(STREAM_GUID_SIZE, "pointer_bytes", NUMBER, LESSER, "the width of a GUID")                    \
    X(STREAM_THREAD_SIZE, "thread_id_bytes", NUMBER, LESSER, "the width of a thread id")           \
    X(STREAM_START, "start", NUMBER, LESSER, "its offset among joined captures")                   \
    X(STREAM_PEERS, "peers", TEXT, 0, "the two ends of its TCP connection")
COLUMN_IDS(STREAM_COLUMNS);

static tld_status list_streams(struct rows *rows)
{
    rows->all.count = rows->from.run->stream.number ? rows->from.run->capture->runs.count : 0;
    return TLD_OK;
}

static void fill_stream(const struct rows *rows, size_t row, tld_cell *cells)
{
    const struct stream *stream = &rows->from.run->capture->runs.at[row]->stream;
    const tld_directory *directory = &stream->directory;
    const bool is_exact = !rows->from.normal;
    const bool is_normalized = !is_exact && stream == &rows->from.run->stream;
    const size_t left_out = is_normalized ? normal_left_out(rows->from.normal) : 0;
    cells[STREAM_NUMBER] = tld_number_cell(stream->number);
    cells[STREAM_PID] =
        tld_optional_cell(stream->has_metadata, is_exact ? stream->metadata.pid : 1);
    cells[STREAM_PROCESS] = tld_text_cell(stream->metadata.process);
    cells[STREAM_SOFTWARE] = tld_text_cell(stream->metadata.software);
    cells[STREAM_BYTES] = tld_optional_cell(is_exact, stream->info.bytes);
    cells[STREAM_PACKETS] = tld_optional_cell(is_exact, stream->info.packets);
    cells[STREAM_MESSAGES] = tld_number_cell(stream->info.messages - left_out);
    cells[STREAM_VERSION] = tld_optional_cell(stream->has_directory, directory->stream_version);
    cells[STREAM_GUID_SIZE] = tld_optional_cell(stream->has_directory, directory->pointer_bytes);
    cells[STREAM_THREAD_SIZE] =
        tld_optional_cell(stream->has_directory, directory->thread_id_bytes);
    cells[STREAM_START] = tld_optional_cell(is_exact, stream->info.start);
    cells[STREAM_PEERS] = tld_text_cell(is_exact ? stream->peers : NULL);
}

const struct table streams_table = {
    TABLE("show", "streams", "Streams", STREAM_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .list = list_streams,
    .fill = fill_stream,
};

#define PACKET_COLUMNS(X)                                                                          \
    X(PACKET_OFFSET, "offset", NUMBER, 0, "of its header, from the start of the stream")           \
    X(PACKET_KIND, "kind", TEXT, 0, "such as metadata or messages")                                \
    X(PACKET_LENGTH, "length", NUMBER, 0, "of its payload, in bytes")
COLUMN_IDS(PACKET_COLUMNS);

static void fill_packet(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_packet_record packet = tld_model_packet(rows->from.run->model, row);
    cells[PACKET_OFFSET] = tld_number_cell(packet.offset);
    cells[PACKET_KIND] = tld_text_cell(tld_packet_kind_name(packet.kind));
    cells[PACKET_LENGTH] = tld_number_cell(packet.length);
}

const struct table packets_table = {
    TABLE("show", "packets", "Packets", PACKET_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = TLD_RECORD_PACKET,
    .fill = fill_packet,
};
