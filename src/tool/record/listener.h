/* The sockets that applications connect to. None of them blocks. */
#ifndef TLD_RECORD_LISTENER_H
#define TLD_RECORD_LISTENER_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

/* The abstract socket that Arm NN connects to. */
#define ARMNN_SOCKET "gatord_namespace"

/* Each stores a listening socket in `fd`. Error: E_REFUSED. */
tld_status listen_abstract(const char *name, int *fd, struct error *error);
tld_status listen_tcp(const char *host_and_port, int *fd, struct error *error);

/* A socket, or -1 with errno: EAGAIN if nobody is waiting. Over TCP, `uid` is -1. */
int accept_peer(int listener, uid_t *uid);

/* An abstract socket has no permissions, so anyone on the machine can connect to it. */
bool is_own_user_or_root(uid_t uid);

#endif
