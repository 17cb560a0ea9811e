/* The sockets that applications connect to. None of them blocks. */
#ifndef TLD_RECORD_LISTENER_H
#define TLD_RECORD_LISTENER_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

/* The abstract socket that Arm NN connects to. */
#define ARMNN_SOCKET "gatord_namespace"

/* Where applications connect, and whose are welcome. */
struct endpoint {
    const char *address; /* an abstract socket's name, or with `tcp`, [HOST:]PORT */
    bool tcp;
    bool any_user;
};

/* Stores a listening socket in `fd`. Error: E_REFUSED. */
tld_status endpoint_listen(const struct endpoint *endpoint, int *fd, struct error *error);

/* A socket, or -1 with errno: EAGAIN if nobody is waiting. Over TCP, `uid` is -1. */
int accept_peer(int listener, uid_t *uid);

/*
 * An abstract socket has no permissions, so anyone on the machine can connect to it. Without
 * `any_user`, only our own user and root are admitted.
 */
bool endpoint_admits(const struct endpoint *endpoint, uid_t uid);

#endif
