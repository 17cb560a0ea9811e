#include "input/pcap/frame.h"

#include <arpa/inet.h>
#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <pcap/dlt.h>
#include <stdio.h>

#include "wire/cursor.h"

enum {
    NO_ETHERTYPE = -1, /* the IP header's own version field decides */
    TYPE_OUTER_VLAN = 0x88A8,
    TYPE_OLD_OUTER_VLAN = 0x9100,

    IPV4_HEADER = 20,
    IPV6_HEADER = 40,
    IPV6_EXTENSION = 8,
    IPV6_MORE_FRAGMENTS = 0x0001,
    IPV6_FRAGMENT_OFFSET = 0xFFF8,

    TCP_HEADER = 20,
    TCP_FIXED_FIELDS = 14 /* up to the flags; the rest of the header is not needed */
};

struct link_layer {
    int type;
    unsigned header_size;
    int ethertype_at;
};

static const struct link_layer link_layers[] = {
    {DLT_EN10MB, 14, 12},        {DLT_LINUX_SLL, 16, 14},     {DLT_LINUX_SLL2, 20, 0},
    {DLT_NULL, 4, NO_ETHERTYPE}, {DLT_LOOP, 4, NO_ETHERTYPE}, {DLT_RAW, 0, NO_ETHERTYPE},
    {DLT_IPV4, 0, NO_ETHERTYPE}, {DLT_IPV6, 0, NO_ETHERTYPE},
};

const struct link_layer *link_layer_of(int type)
{
    for (size_t i = 0; i < TLD_COUNT(link_layers); i++)
        if (link_layers[i].type == type)
            return &link_layers[i];
    return NULL;
}

static uint16_t load16(const uint8_t *bytes)
{
    return tld_load16(bytes, true);
}

/* Whether IP may follow. */
static bool skip_link_header(tld_cursor *in, const struct link_layer *link)
{
    const uint8_t *header = tld_take(in, link->header_size);
    if (!header || link->ethertype_at == NO_ETHERTYPE)
        return header != NULL;
    uint16_t type = load16(header + link->ethertype_at);
    while (type == ETHERTYPE_VLAN || type == TYPE_OUTER_VLAN || type == TYPE_OLD_OUTER_VLAN)
        type = (uint16_t)tld_read32(in);
    return type == ETHERTYPE_IP || type == ETHERTYPE_IPV6;
}

static void set_addresses(struct frame *frame, uint16_t version, const uint8_t *pair, size_t size)
{
    frame->from.ip_version = frame->to.ip_version = version;
    memcpy(frame->from.address, pair, size);
    memcpy(frame->to.address, pair + size, size);
}

/* This and read_ipv6() say whether TCP follows, and give the IP packet's length if it has one. */
static bool read_ipv4(struct frame *frame, tld_cursor *in, size_t *length)
{
    const size_t size = (size_t)(in->at[0] & 0xF) * 4;
    const uint8_t *header = tld_take(in, size);
    if (!header || size < IPV4_HEADER)
        return false;
    *length = load16(header + 2);
    set_addresses(frame, 4, header + 12, 4);
    frame->segment.fragment = load16(header + 6) & IP_MF;
    return header[9] == IPPROTO_TCP && !(load16(header + 6) & IP_OFFMASK);
}

/* Returns the type of the header after it, or IPPROTO_NONE where TCP cannot follow. */
static uint8_t skip_extension(struct frame *frame, tld_cursor *in, uint8_t type)
{
    const uint8_t *header = tld_take(in, IPV6_EXTENSION);
    if (!header)
        return IPPROTO_NONE;
    switch (type) {
    case IPPROTO_HOPOPTS:
    case IPPROTO_ROUTING:
    case IPPROTO_DSTOPTS:
        return tld_take(in, header[1] * 8U) ? header[0] : IPPROTO_NONE;
    case IPPROTO_AH:
        return tld_take(in, header[1] * 4U) ? header[0] : IPPROTO_NONE;
    case IPPROTO_FRAGMENT:
        frame->segment.fragment = load16(header + 2) & IPV6_MORE_FRAGMENTS;
        return load16(header + 2) & IPV6_FRAGMENT_OFFSET ? IPPROTO_NONE : header[0];
    default:
        return IPPROTO_NONE;
    }
}

static bool read_ipv6(struct frame *frame, tld_cursor *in, size_t *length)
{
    const uint8_t *header = tld_take(in, IPV6_HEADER);
    if (!header)
        return false;
    const size_t payload = load16(header + 4);
    *length = payload ? IPV6_HEADER + payload : 0;
    set_addresses(frame, 6, header + 8, 16);
    uint8_t type = header[6];
    while (type != IPPROTO_TCP && type != IPPROTO_NONE)
        type = skip_extension(frame, in, type);
    return type == IPPROTO_TCP;
}

/* `length` is what was sent: more than `in` holds after a snap, and less if there is padding. */
static bool read_tcp(struct frame *frame, tld_cursor in, size_t length)
{
    if (tld_remaining(&in) < TCP_FIXED_FIELDS)
        return false;
    const uint8_t *header = in.at;
    const size_t header_size = (size_t)(header[12] >> 4) * 4;
    if (header_size < TCP_HEADER || header_size > length)
        return false;
    frame->from.port = load16(header);
    frame->to.port = load16(header + 2);
    frame->acknowledgement = tld_load32(header + 8, true);
    frame->ack = header[13] & TH_ACK;
    frame->rst = header[13] & TH_RST;

    const tld_cursor payload = tld_ahead(in, header_size);
    struct segment *segment = &frame->segment;
    segment->sequence = tld_load32(header + 4, true);
    segment->syn = header[13] & TH_SYN;
    segment->fin = (header[13] & TH_FIN) && !segment->fragment;
    segment->bytes = payload.at;
    segment->size = (uint32_t)TLD_MIN(tld_remaining(&payload), length - header_size);
    segment->snapped = (uint32_t)(length - header_size - segment->size);
    return true;
}

bool frame_read(struct frame *frame, const struct link_layer *link, const uint8_t *bytes,
                uint32_t captured, uint32_t length)
{
    *frame = (struct frame){0};
    tld_cursor in = tld_cursor_over(bytes, captured, true);
    if (!skip_link_header(&in, link) || tld_remaining(&in) == 0)
        return false;

    const uint8_t *ip = in.at;
    const unsigned version = ip[0] >> 4;
    size_t ip_length = 0;
    if (!(version == 4 && read_ipv4(frame, &in, &ip_length)) &&
        !(version == 6 && read_ipv6(frame, &in, &ip_length)))
        return false;
    /* Segmentation offload leaves the length for the network card to fill in. */
    if (ip_length == 0)
        ip_length = TLD_MAX(length, captured) - (size_t)(ip - bytes);
    const size_t headers = (size_t)(in.at - ip);
    return ip_length >= headers && read_tcp(frame, in, ip_length - headers);
}

void endpoint_format(const struct endpoint *endpoint, char text[ENDPOINT_TEXT])
{
    const bool is_ipv6 = endpoint->ip_version == 6;
    char address[INET6_ADDRSTRLEN] = "";
    (void)inet_ntop(is_ipv6 ? AF_INET6 : AF_INET, endpoint->address, address, sizeof address);
    (void)snprintf(text, ENDPOINT_TEXT, is_ipv6 ? "[%s]:%u" : "%s:%u", address,
                   (unsigned)endpoint->port);
}
