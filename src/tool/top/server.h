/* Takes applications' connections as the recorder does, and gives what they send to a monitor. */
#ifndef TLD_TOP_SERVER_H
#define TLD_TOP_SERVER_H

#include "record/backlog.h"
#include "record/listener.h"
#include "record/notice.h"
#include "top/monitor.h"

struct server_settings {
    struct endpoint endpoint;
    struct notice_sink notices;
    void (*on_accept)(int fd); /* sees each new socket, which stays the server's */
};

struct server {
    struct server_settings settings;
    struct monitor *monitor;
    int ready; /* a descriptor that is readable when there is something to serve */
    int listener;
    struct write_costs costs;
    TLD_ARRAY(struct client *) clients;
    unsigned other_users; /* their applications connected, and were not shown */
    uint64_t last_round;
};

/* Once this has succeeded, server_close() is due. Error: E_REFUSED. */
tld_status server_open(struct server *server, const struct server_settings *settings,
                       struct monitor *monitor, struct error *error);

/* Accepts and reads what is waiting. Call it often, for Arm NN drops what is not read in time. */
tld_status server_serve(struct server *server);

/* Whether no application is connected, or waiting to be. */
bool server_is_idle(const struct server *server);

/* Stops the monitor and has each application turn its reporting off. Serving then only discards. */
void server_stop(struct server *server);

/* Arm NN aborts if its socket is closed, so someone else must hold those that are left. */
void server_close(struct server *server);

#endif
