#include "record/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/number.h"

static const int on = 1;

/* Returns 0 or an errno. */
static int listen_at(const struct sockaddr *address, socklen_t size, int *fd)
{
    *fd = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (*fd < 0)
        return errno;
    (void)setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (bind(*fd, address, size) == 0 && listen(*fd, SOMAXCONN) == 0)
        return 0;
    const int cause = errno;
    (void)close(*fd);
    return cause;
}

static tld_status refuse(const char *address, int cause, struct error *error)
{
    static const char in_use[] =
        "the address is in use, probably by gatord or another recorder; stop that first";
    return error_set(error, "cannot listen on %s: %s", address,
                     cause == EADDRINUSE ? in_use : strerror(cause));
}

/* Arm NN pads the name with NULs to the whole structure, and the padding is part of the address. */
static tld_status listen_abstract(const char *name, int *fd, struct error *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(name) >= sizeof address.sun_path)
        return refuse(name, ENAMETOOLONG, error);
    memcpy(address.sun_path + 1, name, strlen(name));
    const int cause = listen_at((const struct sockaddr *)&address, sizeof address, fd);
    return cause ? refuse(name, cause, error) : TLD_OK;
}

static tld_status listen_tcp(const char *host_and_port, int *fd, struct error *error)
{
    const char *colon = strrchr(host_and_port, ':');
    const char *port = colon ? colon + 1 : host_and_port;
    uint64_t number;
    if (!tld_parse_number(port, &number) || number == 0 || number > UINT16_MAX)
        return error_set(error, "--listen takes [HOST:]PORT, with a port from 1 to 65535, not '%s'",
                         host_and_port);
    char host[NI_MAXHOST] = "127.0.0.1";
    if (colon && colon > host_and_port) {
        const int bracket = *host_and_port == '[' && colon[-1] == ']';
        (void)snprintf(host, sizeof host, "%.*s", (int)(colon - host_and_port) - 2 * bracket,
                       host_and_port + bracket);
    }

    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    const int failure = getaddrinfo(host, port, &hints, &found);
    if (failure)
        return error_set(error, "cannot listen on %s: %s", host_and_port, gai_strerror(failure));
    int cause = EADDRNOTAVAIL;
    for (struct addrinfo *each = found; each && cause && cause != EADDRINUSE; each = each->ai_next)
        cause = listen_at(each->ai_addr, each->ai_addrlen, fd);
    freeaddrinfo(found);
    return cause ? refuse(host_and_port, cause, error) : TLD_OK;
}

tld_status endpoint_listen(const struct endpoint *endpoint, int *fd, struct error *error)
{
    return endpoint->tcp ? listen_tcp(endpoint->address, fd, error)
                         : listen_abstract(endpoint->address, fd, error);
}

int accept_peer(int listener, uid_t *uid)
{
    const int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0)
        return -1;
    /* Each option has an effect on one kind of socket only. */
    struct ucred credentials = {.uid = (uid_t)-1};
    (void)getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &credentials, &(socklen_t){sizeof credentials});
    (void)setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    *uid = credentials.uid;
    return fd;
}

bool endpoint_admits(const struct endpoint *endpoint, uid_t uid)
{
    return endpoint->tcp || endpoint->any_user || uid == 0 || uid == geteuid();
}
