#include "record/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const int on = 1;

static int listen_at(const struct sockaddr *address, socklen_t size)
{
    const int fd = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    (void)setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(fd, address, size) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    const int error = errno;
    (void)close(fd);
    errno = error;
    return -1;
}

/* Arm NN pads the name with NULs to the whole structure, and the padding is part of the address. */
int listen_abstract(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(name) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(address.sun_path + 1, name, strlen(name));
    return listen_at((const struct sockaddr *)&address, sizeof address);
}

int listen_tcp(const char *host, const char *port, const char **cause)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    const int failure = getaddrinfo(host, port, &hints, &found);
    *cause = failure ? gai_strerror(failure) : NULL;
    if (failure)
        return -1;
    int fd = -1;
    errno = 0;
    for (const struct addrinfo *each = found; each && fd < 0 && errno != EADDRINUSE;
         each = each->ai_next)
        fd = listen_at(each->ai_addr, each->ai_addrlen);
    const int error = errno;
    freeaddrinfo(found);
    errno = error;
    return fd;
}

bool accept_peer(int listener, struct peer *peer)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    const int fd =
        accept4(listener, (struct sockaddr *)&address, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0)
        return false;

    struct ucred credentials = {.uid = (uid_t)-1};
    size = sizeof credentials;
    if (address.ss_family == AF_UNIX)
        (void)getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &credentials, &size);
    else
        (void)setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    *peer = (struct peer){fd, address.ss_family == AF_UNIX, credentials.uid};
    return true;
}
