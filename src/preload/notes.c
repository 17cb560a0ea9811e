#include "preload/notes.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* Returns a socket, or -1. Where too many notes are unread already, it is not connected. */
static int connect_to_recorder(void)
{
    struct sockaddr_un address = {AF_UNIX};
    const char *name = getenv(NOTES_VARIABLE);
    const size_t length = name ? strlen(name) : 0;
    if (length == 0 || length >= sizeof address.sun_path)
        return -1;
    memcpy(address.sun_path + 1, name, length);
    const size_t size = offsetof(struct sockaddr_un, sun_path) + 1 + length;
    const int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, (socklen_t)size) == 0 || errno == EAGAIN)
        return fd;
    (void)close(fd);
    return -1;
}

bool recorder_is_there(void)
{
    const int fd = connect_to_recorder();
    if (fd >= 0)
        (void)close(fd);
    return fd >= 0;
}

void send_note(enum note note, const char *text)
{
    static atomic_bool sent[CHAR_MAX + 1];
    const int fd = atomic_exchange(&sent[note], true) ? -1 : connect_to_recorder();
    if (fd < 0)
        return;
    char packet[LONGEST_NOTE];
    (void)snprintf(packet, sizeof packet, "%c%s", (char)note, text);
    (void)send(fd, packet, strlen(packet), MSG_NOSIGNAL);
    (void)close(fd);
}
