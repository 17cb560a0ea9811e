/* The sockets that applications connect to. Nothing here blocks. */
#ifndef TLD_RECORD_LISTENER_H
#define TLD_RECORD_LISTENER_H

#include <stdbool.h>
#include <sys/types.h>

struct peer {
    int fd;
    bool is_local; /* on a Unix socket, where the kernel says who it is */
    uid_t uid;
};

/* Each returns a listening socket, or -1 with errno; a name that is too long is ENAMETOOLONG. */
int listen_abstract(const char *name);
/* If the host cannot be found, `*cause` says why, and otherwise it is NULL. */
int listen_tcp(const char *host, const char *port, const char **cause);

/* False with errno, which is EAGAIN if nobody is waiting. */
bool accept_peer(int listener, struct peer *peer);

#endif
