#include "input/pcap/pcap.h"

#include <errno.h>
#include <pcap/pcap.h>
#include <stdio.h>
#include <string.h>

#include "input/pcap/connections.h"
#include "wire/cursor.h"

struct reader {
    struct source *source;
    const struct receiver *receiver;
    pcap_t *pcap;
};

bool pcap_probe(struct source *source)
{
    /* Microseconds, nanoseconds, the variant with longer record headers, and pcapng. */
    static const uint32_t magics[] = {0xA1B2C3D4, 0xA1B23C4D, 0xA1B2CD34, 0x0A0D0D0A};
    const size_t size = source_peek(source, sizeof magics[0]);
    const uint8_t *head = source->peeked.at;
    for (size_t i = 0; size >= sizeof magics[0] && i < TLD_COUNT(magics); i++)
        if (tld_load32(head, false) == magics[i] || tld_load32(head, true) == magics[i])
            return true;
    return false;
}

static ssize_t read_source(void *source, char *buffer, size_t size)
{
    return (ssize_t)source_read(source, buffer, size);
}

/* libpcap gives this cause only as text. */
static bool means_mixed_interfaces(const char *error)
{
    return strstr(error, "different from the") && strstr(error, "first interface");
}

/* `errno` was cleared before the call that failed. `error` may quote the user's own words. */
static tld_status report_failure(const struct reader *reader, const char *what, const char *error)
{
    if (reader->source->status == TLD_E_MEMORY || errno == ENOMEM)
        return TLD_E_MEMORY;
    return tld_report(&reader->receiver->problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET, "%s: %s",
                      what, error);
}

static tld_status refuse(const struct reader *reader, const char *what, const char *error)
{
    TLD_TRY(report_failure(reader, what, error));
    return E_REFUSED;
}

/* What editcap calls a link type that can be read. */
static const char *editcap_name(int type)
{
    switch (type) {
    case DLT_EN10MB:
        return "ether";
    case DLT_LINUX_SLL:
        return "linux-sll";
    case DLT_LINUX_SLL2:
        return "linux-sll2";
    case DLT_NULL:
        return "null";
    case DLT_LOOP:
        return "loop";
    default:
        return "rawip";
    }
}

/* tshark keeps every interface's description, so it cannot write the pcap itself. */
static tld_status refuse_mixed_interfaces(const struct reader *reader)
{
    return refuse_input(&reader->receiver->problems, TLD_RULE_BAD_CONTAINER,
                        "libpcap cannot read a pcapng whose interfaces differ in link type or snap "
                        "length; keep the first with `tshark -r IN -Y 'frame.interface_id == 0' -w "
                        "one.pcapng && editcap -F pcap -T %s one.pcapng OUT`, or another by its "
                        "number and type, which capinfos lists",
                        editcap_name(pcap_datalink(reader->pcap)));
}

static tld_status report_bad_record(const struct reader *reader)
{
    const char *error = pcap_geterr(reader->pcap);
    if (means_mixed_interfaces(error))
        return refuse_mixed_interfaces(reader);
    /* A source that failed has the true cause of the cut, which its owner reports. */
    if (reader->source->status != TLD_OK && reader->source->ended)
        return reader->source->status == TLD_E_MEMORY ? TLD_E_MEMORY : TLD_OK;
    return report_failure(reader, "the pcap is cut short or damaged", error);
}

static tld_status set_filter(const struct reader *reader)
{
    const char *expression = reader->receiver->filter.expression;
    if (!expression)
        return TLD_OK;
    struct bpf_program program;
    errno = 0;
    int result = pcap_compile(reader->pcap, &program, expression, 1, PCAP_NETMASK_UNKNOWN);
    if (result == 0) {
        result = pcap_setfilter(reader->pcap, &program);
        pcap_freecode(&program);
    }
    return result == 0 ? TLD_OK
                       : refuse(reader, "the filter cannot be used", pcap_geterr(reader->pcap));
}

static bool has_port(const struct frame *frame, uint16_t port)
{
    return port == 0 || frame->from.port == port || frame->to.port == port;
}

static int next_record(pcap_t *pcap, struct pcap_pkthdr **record, const uint8_t **bytes)
{
    errno = 0;
    return pcap_next_ex(pcap, record, bytes);
}

static tld_status read_frames(const struct reader *reader, const struct link_layer *link,
                              struct connections *table)
{
    struct pcap_pkthdr *record;
    const uint8_t *bytes;
    int result;
    size_t cut = 0;
    while ((result = next_record(reader->pcap, &record, &bytes)) == 1) {
        struct frame frame;
        cut += record->caplen < record->len;
        if (frame_read(&frame, link, bytes, record->caplen, record->len) &&
            has_port(&frame, reader->receiver->filter.port))
            TLD_TRY(connections_add(table, &frame, (uint64_t)record->ts.tv_sec));
    }
    if (result == PCAP_ERROR)
        TLD_TRY(report_bad_record(reader));
    TLD_TRY(reader->source->status == TLD_E_MEMORY ? TLD_E_MEMORY : connections_finish(table));
    if (cut == 0 || connections_found_any(table))
        return TLD_OK;
    return refuse_input(&reader->receiver->problems, TLD_RULE_UNREADABLE,
                        "is a pcap, but no TCP connection in it shows an Arm NN stream, and its "
                        "snap length has cut %zu packet%s short; capture with tcpdump -s 0",
                        cut, tld_plural(cut));
}

static tld_status read_capture(const struct reader *reader)
{
    const int type = pcap_datalink(reader->pcap);
    const char *name = pcap_datalink_val_to_name(type);
    const struct link_layer *link = link_layer_of(type);
    if (!link)
        return refuse_input(&reader->receiver->problems, TLD_RULE_BAD_CONTAINER,
                            "has link type %d (%s); only Ethernet, Linux cooked, loopback and raw "
                            "IP can be read",
                            type, name ? name : "unknown");
    TLD_TRY(set_filter(reader));
    struct connections *table = connections_new(reader->receiver);
    const tld_status status = table ? read_frames(reader, link, table) : TLD_E_MEMORY;
    connections_free(table);
    return status;
}

tld_status pcap_read_connections(struct source *source, const struct receiver *receiver)
{
    FILE *file = fopencookie(source, "r", (cookie_io_functions_t){.read = read_source});
    if (!file)
        return TLD_E_MEMORY;
    char buffer[SOURCE_BLOCK];
    (void)setvbuf(file, buffer, _IOFBF, sizeof buffer);

    char error[PCAP_ERRBUF_SIZE];
    errno = 0;
    const struct reader reader = {source, receiver, pcap_fopen_offline(file, error)};
    if (!reader.pcap) {
        const tld_status refusal = refuse(&reader, "the pcap's header cannot be read", error);
        (void)fclose(file);
        return refusal;
    }
    const tld_status status = read_capture(&reader);
    pcap_close(reader.pcap); /* and with it the file */
    return status;
}
