#include "cli/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>

#include "cli/diagnostics.h"
#include "common/descriptor.h"

enum {
    MOST_DESCRIPTORS = 1024,
    BLOCK = 64 << 10
};

/* What the keeper waits on. One that is closed is -1. */
enum {
    LINK, /* to top */
    OUTPUT,
    FIRST_HELD
};

struct poll_set {
    struct pollfd at[MOST_DESCRIPTORS];
    size_t count;
};

/* A message of one byte, with room for a descriptor. It must stay where it is. */
struct fd_message {
    struct msghdr message;
    struct iovec content;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static int link_to_keeper = -1;

static struct msghdr *init_message(struct fd_message *buffer)
{
    *buffer = (struct fd_message){.message = {.msg_iov = &buffer->content,
                                              .msg_iovlen = 1,
                                              .msg_control = buffer->control,
                                              .msg_controllen = sizeof buffer->control},
                                  .content = {&buffer->byte, 1}};
    return &buffer->message;
}

void keeper_hold(int fd)
{
    struct fd_message buffer;
    struct cmsghdr *header = CMSG_FIRSTHDR(init_message(&buffer));
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &fd, sizeof fd);
    if (sendmsg(link_to_keeper, &buffer.message, MSG_NOSIGNAL) < 0)
        say_error("warning: an application may abort when top ends: %s", strerror(errno));
}

/* False once top has gone. */
static bool receive(struct poll_set *held)
{
    struct fd_message buffer;
    if (recvmsg(held->at[LINK].fd, init_message(&buffer), 0) <= 0)
        return false;
    const struct cmsghdr *header = CMSG_FIRSTHDR(&buffer.message);
    if (header && held->count < MOST_DESCRIPTORS) {
        held->at[held->count] = (struct pollfd){.events = POLLRDHUP};
        memcpy(&held->at[held->count++].fd, CMSG_DATA(header), sizeof(int));
    }
    return true;
}

/* False at its end. */
static bool drain(int fd, bool copy)
{
    char block[BLOCK];
    const ssize_t count = read(fd, block, sizeof block);
    if (count > 0 && copy)
        (void)tld_write_all(STDERR_FILENO, block, (size_t)count);
    return count > 0 || (count < 0 && errno == EAGAIN);
}

static void let_go(struct poll_set *held, size_t place)
{
    (void)close(held->at[place].fd);
    held->at[place].fd = -1;
    if (place == OUTPUT)
        (void)close(STDERR_FILENO);
    if (place >= FIRST_HELD)
        held->at[place] = held->at[--held->count];
}

/* While top lives, it does the reading, and we only let go of what has been hung up. */
static void stand_by(struct poll_set *held)
{
    while (poll(held->at, held->count, -1) > 0 || errno == EINTR) {
        for (size_t i = held->count; i-- > FIRST_HELD;)
            if (held->at[i].revents)
                let_go(held, i);
        if (held->at[LINK].revents && !receive(held))
            break;
    }
    let_go(held, LINK);
}

static void take_over(struct poll_set *held)
{
    /* Each is read once unasked: only that tells of a named pipe which never had a writer. */
    for (size_t i = 0; i < held->count; i++)
        held->at[i].events = held->at[i].revents = POLLIN;
    do {
        for (size_t i = held->count; i-- > OUTPUT;)
            if (held->at[i].revents && !drain(held->at[i].fd, i == OUTPUT))
                let_go(held, i);
    } while ((held->count > FIRST_HELD || held->at[OUTPUT].fd >= 0) &&
             (poll(held->at, held->count, -1) > 0 || errno == EINTR));
}

/* It leaves the terminal's session, and keeps nothing open that someone may be waiting on. */
static _Noreturn void keep(int link, int output)
{
    (void)setsid();
    (void)signal(SIGPIPE, SIG_IGN);
    for (int fd = 0; fd < MOST_DESCRIPTORS; fd++)
        if (fd != link && fd != output && (fd != STDERR_FILENO || output < 0))
            (void)close(fd);
    (void)close(link_to_keeper);
    struct poll_set held = {{{link, POLLIN}, {-1}}, FIRST_HELD};
    stand_by(&held);
    held.at[OUTPUT].fd = output;
    take_over(&held);
    _exit(0);
}

void keeper_start(int output)
{
    int ends[2];
    const pid_t keeper = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) ? -1 : fork();
    if (keeper < 0)
        die("cannot start a process to hold the application's socket: %s", strerror(errno));
    link_to_keeper = ends[0];
    if (keeper == 0)
        keep(ends[1], output);
    (void)close(ends[1]);
}
