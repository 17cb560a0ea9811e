#include "record/backlog.h"

#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/compiler.h"

#define HEADER_SIZE 8

/* Arm NN leaves its socket at the system's default size, which a new one of ours has too. */
bool tariff_open(struct tariff *tariff)
{
    *tariff = (struct tariff){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, tariff->ends) != 0)
        return false;
    (void)getsockopt(tariff->ends[0], SOL_SOCKET, SO_SNDBUF, &tariff->capacity,
                     &(socklen_t){sizeof tariff->capacity});
    return true;
}

void tariff_close(struct tariff *tariff)
{
    (void)close(tariff->ends[0]);
    (void)close(tariff->ends[1]);
}

TLD_COLD static uint32_t measure_charge(const struct tariff *tariff, uint32_t size)
{
    uint8_t packet[LARGEST_PACKET] = {0};
    int charge = 0;
    (void)send(tariff->ends[0], packet, size, 0);
    (void)ioctl(tariff->ends[0], TIOCOUTQ, &charge);
    (void)recv(tariff->ends[1], packet, size, 0);
    return TLD_MAX((uint32_t)charge, size);
}

static uint64_t charge_for(struct tariff *tariff, uint64_t size)
{
    if (size > LARGEST_PACKET)
        return size;
    if (!tariff->charges[size])
        tariff->charges[size] = measure_charge(tariff, (uint32_t)size);
    return tariff->charges[size];
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    struct backlog *backlog = user;
    backlog->before_last = backlog->charged;
    backlog->charged += charge_for(backlog->tariff, HEADER_SIZE + (uint64_t)packet->length);
    return TLD_OK;
}

tld_status backlog_attach(struct backlog *backlog, tld_parser *parser)
{
    return tld_parser_on_packet(parser, take_packet, backlog);
}

/* More than fits was not written a packet at a time, but in bulk by a relay, which waits for room.
 */
void backlog_mark(struct backlog *backlog)
{
    const uint32_t capacity = backlog->tariff->capacity;
    backlog->was_full |= backlog->before_last < capacity && backlog->charged >= capacity;
}

enum fullness backlog_clear(struct backlog *backlog, uint64_t unread_ns)
{
    backlog_mark(backlog);
    const struct backlog was = *backlog;
    *backlog = (struct backlog){was.tariff};
    if (was.charged >= was.tariff->capacity && unread_ns >= SHORTEST_STALL)
        return FULL_IN_STALL;
    return was.was_full ? FULL_BRIEFLY : HAD_ROOM;
}
