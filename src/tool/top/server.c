#include "top/server.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "record/control.h"

enum {
    READ_SIZE = 256 << 10,
    MOST_EVENTS = 64
};

struct client {
    struct server *server;
    struct control control;
    struct backlog backlog;
    bool wanted; /* it is to be shown, from the first byte that comes */
    struct feed feed;
    void *connection; /* the feed's, while it is open */
    char name[sizeof "application 4294967295"];
};

/* The timeline, and no counters. */
static const struct plan plan;

static bool watch(const struct server *server, int fd, struct client *client)
{
    struct epoll_event event = {EPOLLIN, {.ptr = client}};
    return epoll_ctl(server->ready, EPOLL_CTL_ADD, fd, &event) == 0;
}

tld_status server_open(struct server *server, const struct server_settings *settings,
                       struct monitor *monitor, struct error *error)
{
    *server = (struct server){*settings, monitor, .last_round = tld_now_ns()};
    TLD_TRY(endpoint_listen(&settings->endpoint, &server->listener, error));
    server->ready = epoll_create1(EPOLL_CLOEXEC);
    if (server->ready >= 0 && watch(server, server->listener, NULL) &&
        write_costs_open(&server->costs))
        return TLD_OK;
    const tld_status status =
        error_set(error, "cannot listen on %s: %s", settings->endpoint.address, strerror(errno));
    (void)close(server->ready);
    (void)close(server->listener);
    return status;
}

static bool is_trusted(struct server *server, uid_t uid)
{
    const struct server_settings *settings = &server->settings;
    if (endpoint_admits(&settings->endpoint, uid))
        return true;
    if (server->other_users++ == 0)
        settings->notices.trouble("an application of another user (uid %u) connected; it is not "
                                  "shown, unless --any-user",
                                  (unsigned)uid);
    return false;
}

static tld_status add_client(struct server *server, int fd, uid_t uid)
{
    server->settings.on_accept(fd);
    struct client *client = malloc(sizeof *client);
    if (!client || !watch(server, fd, client) || !TLD_APPEND(server->clients, client)) {
        free(client);
        (void)close(fd);
        return TLD_E_MEMORY;
    }
    *client = (struct client){
        server, {fd, &plan, server->settings.notices}, {&server->costs}, is_trusted(server, uid)};
    return TLD_OK;
}

static tld_status accept_all(struct server *server)
{
    uid_t uid;
    for (int fd; (fd = accept_peer(server->listener, &uid)) >= 0;)
        TLD_TRY(add_client(server, fd, uid));
    return TLD_OK;
}

static tld_status attach(void *user, tld_parser *parser)
{
    struct client *client = user;
    TLD_TRY(control_attach(&client->control, parser));
    return backlog_attach(&client->backlog, parser);
}

static bool has_room(const struct server *server)
{
    size_t open = 0;
    for (size_t i = 0; i < server->clients.count; i++)
        open += server->clients.at[i]->connection != NULL;
    return open < MOST_APPLICATIONS;
}

/* Only at the first byte, so that a connection which sends nothing is no application. */
static tld_status start_decoding(struct client *client, uint64_t now)
{
    struct monitor *monitor = client->server->monitor;
    struct feed *feed = &client->feed;
    if (!has_room(client->server)) {
        monitor->left_out++;
        return TLD_OK;
    }
    (void)snprintf(client->name, sizeof client->name, "application %u", monitor->seen + 1);
    *feed = (struct feed){monitor, attach, client, .arrival = now};
    feed_open(feed, client->name);
    return feed->receiver.open(feed->receiver.user, NULL, &client->connection);
}

/* `ending` is how its stream ended. */
static tld_status stop_decoding(struct client *client, tld_status ending)
{
    if (ending == TLD_E_FORMAT)
        client->control.notices.trouble("%s does not speak Arm NN's protocol", client->name);
    client->connection = NULL;
    client->control.parser = NULL;
    TLD_TRY(feed_close(&client->feed));
    return ending == TLD_E_MEMORY ? ending : TLD_OK;
}

static tld_status decode(struct client *client, const uint8_t *bytes, size_t size)
{
    if (!client->connection || size == 0)
        return TLD_OK;
    const tld_status status =
        client->feed.receiver.data(client->connection, FROM_APPLICATION, bytes, size);
    return status == TLD_OK ? TLD_OK : stop_decoding(client, status);
}

/* The first `waiting` bytes were in the socket together; the rest came as the read made room. */
static tld_status take_bytes(struct client *client, const uint8_t *bytes, size_t size,
                             size_t waiting)
{
    const struct server *server = client->server;
    const uint64_t now = tld_now_ns();
    if (client->wanted && !server->monitor->stopped)
        TLD_TRY(start_decoding(client, now));
    client->wanted = false;
    client->feed.arrival = now;
    TLD_TRY(decode(client, bytes, waiting));
    backlog_mark(&client->backlog);
    TLD_TRY(decode(client, bytes + waiting, size - waiting));
    if (!client->connection) {
        control_acknowledge(&client->control);
        control_stop(&client->control);
        return TLD_OK;
    }
    /* A relay's connection holds far more than the application's socket. */
    const enum fullness fullness = backlog_clear(&client->backlog, now - server->last_round);
    if (fullness == FULL_IN_STALL || (fullness == FULL_BRIEFLY && !server->settings.endpoint.tcp))
        feed_mark(&client->feed, FLAW_FULL_SOCKET);
    return TLD_OK;
}

static void remove_client(struct server *server, struct client *client)
{
    size_t place = 0;
    while (server->clients.at[place] != client)
        place++;
    server->clients.at[place] = server->clients.at[--server->clients.count];
    /* Closing alone would not do, while another process holds the socket too. */
    (void)epoll_ctl(server->ready, EPOLL_CTL_DEL, client->control.fd, NULL);
    (void)close(client->control.fd);
    tld_encoder_free(client->control.encoder);
    free(client);
}

static tld_status read_from(struct client *client)
{
    uint8_t bytes[READ_SIZE];
    int waiting = 0;
    (void)ioctl(client->control.fd, FIONREAD, &waiting);
    const ssize_t count = read(client->control.fd, bytes, sizeof bytes);
    if (count > 0)
        return take_bytes(client, bytes, (size_t)count, (size_t)TLD_MIN(waiting, count));
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return TLD_OK;
    client->feed.arrival = tld_now_ns();
    const tld_status status =
        client->connection ? stop_decoding(client, client->feed.receiver.close(client->connection))
                           : TLD_OK;
    remove_client(client->server, client);
    return status;
}

tld_status server_serve(struct server *server)
{
    struct epoll_event events[MOST_EVENTS];
    const uint64_t now = tld_now_ns();
    const int count = epoll_wait(server->ready, events, MOST_EVENTS, 0);
    for (int i = 0; i < count; i++)
        TLD_TRY(events[i].data.ptr ? read_from(events[i].data.ptr) : accept_all(server));
    server->last_round = now;
    for (size_t i = 0; i < server->clients.count; i++)
        if (server->clients.at[i]->feed.lacks_networks)
            control_ask_for_networks(&server->clients.at[i]->control);
    return TLD_OK;
}

bool server_is_idle(const struct server *server)
{
    return server->clients.count == 0 &&
           poll(&(struct pollfd){server->listener, POLLIN, 0}, 1, 0) == 0;
}

void server_stop(struct server *server)
{
    server->monitor->stopped = true;
    for (size_t i = 0; i < server->clients.count; i++) {
        struct client *client = server->clients.at[i];
        if (client->connection)
            (void)stop_decoding(client, TLD_OK);
        if (client->control.encoder)
            control_stop(&client->control);
    }
}

/* One that waits to be accepted would be cut off with the listener, and so is served first. */
void server_close(struct server *server)
{
    server_stop(server);
    (void)accept_all(server);
    (void)close(server->listener);
    (void)server_serve(server);
    while (server->clients.count > 0)
        remove_client(server, server->clients.at[0]);
    free(server->clients.at);
    write_costs_close(&server->costs);
    (void)close(server->ready);
}
