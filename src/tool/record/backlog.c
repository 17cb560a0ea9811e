#include "record/backlog.h"

#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/compiler.h"
#include "wire/header.h"

/* Arm NN leaves its socket at the system's default size, which a new one of ours has too. */
bool write_costs_open(struct write_costs *costs)
{
    *costs = (struct write_costs){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, costs->ends) != 0)
        return false;
    (void)getsockopt(costs->ends[0], SOL_SOCKET, SO_SNDBUF, &costs->capacity,
                     &(socklen_t){sizeof costs->capacity});
    return true;
}

void write_costs_close(struct write_costs *costs)
{
    (void)close(costs->ends[0]);
    (void)close(costs->ends[1]);
}

TLD_COLD static uint32_t measure_charge(const struct write_costs *costs, uint32_t size)
{
    uint8_t packet[LARGEST_PACKET] = {0};
    int charge = 0;
    (void)send(costs->ends[0], packet, size, 0);
    (void)ioctl(costs->ends[0], TIOCOUTQ, &charge);
    (void)recv(costs->ends[1], packet, size, 0);
    return TLD_MAX((uint32_t)charge, size);
}

static uint64_t charge_for(struct write_costs *costs, uint64_t size)
{
    if (size > LARGEST_PACKET)
        return size;
    if (!costs->charges[size])
        costs->charges[size] = measure_charge(costs, (uint32_t)size);
    return costs->charges[size];
}

static tld_status take_packet(void *user, const tld_packet *packet)
{
    struct backlog *backlog = user;
    backlog->before_last = backlog->charged;
    backlog->charged += charge_for(backlog->costs, TLD_HEADER_SIZE + (uint64_t)packet->length);
    return TLD_OK;
}

tld_status backlog_attach(struct backlog *backlog, tld_parser *parser)
{
    return tld_parser_on_packet(parser, take_packet, backlog);
}

/* Where more came than fits, a relay wrote it in bulk, and a relay waits for room. */
void backlog_mark(struct backlog *backlog)
{
    const uint32_t capacity = backlog->costs->capacity;
    backlog->was_full |= backlog->before_last < capacity && backlog->charged >= capacity;
}

enum fullness backlog_clear(struct backlog *backlog, uint64_t unread_ns)
{
    backlog_mark(backlog);
    const struct backlog was = *backlog;
    *backlog = (struct backlog){was.costs};
    if (was.charged >= was.costs->capacity && unread_ns >= SHORTEST_STALL)
        return FULL_IN_STALL;
    return was.was_full ? FULL_BRIEFLY : HAD_ROOM;
}
