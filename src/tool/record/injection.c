#include "record/injection.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/preload_notes.h"

#define LIBRARY "tldecode-preload.so"

/* The library is beside the program in a build tree, and otherwise where it was installed. */
static const char *library_folder(char program[PATH_MAX])
{
    char library[PATH_MAX + sizeof LIBRARY];
    if (!realpath("/proc/self/exe", program))
        return PKGLIBDIR;
    *strrchr(program, '/') = '\0';
    (void)snprintf(library, sizeof library, "%s/" LIBRARY, program);
    return access(library, F_OK) == 0 ? program : PKGLIBDIR;
}

/* NULL without memory. */
TLD_PRINTF(2, 3) static char *print(tld_arena *storage, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    storage->failed |= length < 0;
    if (length < 0)
        return NULL;
    char *kept = tld_arena_string(storage, text);
    free(text);
    return kept;
}

static tld_status find_library(struct injection *injection, const char **path, struct error *error)
{
    char buffer[PATH_MAX];
    const char *folder = library_folder(buffer);
    injection->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (injection->folder < 0 || faccessat(injection->folder, LIBRARY, R_OK, 0) != 0)
        return error_set(error, "--inject needs %s/" LIBRARY ": %s", folder, strerror(errno));
    /* LD_PRELOAD cannot quote these characters, so such a folder goes by our descriptor of it. */
    *path = strpbrk(folder, " :$") ? print(&injection->storage, "/proc/%d/fd/%d/" LIBRARY,
                                           (int)getpid(), injection->folder)
                                   : print(&injection->storage, "%s/" LIBRARY, folder);
    return *path ? TLD_OK : TLD_E_MEMORY;
}

/*
 * Bound to no name, a socket is given a free abstract one. Notes wait there until the command ends,
 * and Linux holds thousands of connections where it may hold only ten datagrams.
 */
static tld_status open_notes(struct injection *injection, struct sockaddr_un *address,
                             struct error *error)
{
    socklen_t size = sizeof *address;
    *address = (struct sockaddr_un){AF_UNIX};
    injection->notes = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (injection->notes < 0 ||
        bind(injection->notes, (struct sockaddr *)address, sizeof address->sun_family) != 0 ||
        listen(injection->notes, SOMAXCONN) != 0 ||
        getsockname(injection->notes, (struct sockaddr *)address, &size) != 0)
        return error_set(error, "cannot make a socket: %s", strerror(errno));
    return TLD_OK;
}

/* Gives "NAME=VALUE", where ours follows whatever the user has in that list. */
static char *appended(tld_arena *storage, const char *name, const char *ours)
{
    const char *theirs = getenv(name);
    return theirs && *theirs ? print(storage, "%s=%s:%s", name, theirs, ours)
                             : print(storage, "%s=%s", name, ours);
}

static bool is_set_among(const char *setting, char *const *others, size_t count)
{
    const size_t name_length = strcspn(setting, "=") + 1;
    for (size_t i = 0; i < count; i++)
        if (strncmp(setting, others[i], name_length) == 0)
            return true;
    return false;
}

static tld_status make_environment(struct injection *injection, const char *library,
                                   const char *notes)
{
    tld_arena *storage = &injection->storage;
    char *const ours[] = {
        appended(storage, "LD_PRELOAD", library),
        /* Otherwise a program built with AddressSanitizer refuses to start after any preload. */
        appended(storage, "ASAN_OPTIONS", "verify_asan_link_order=0"),
        print(storage, NOTES_VARIABLE "=%s", notes),
    };
    size_t count = 0;
    while (environ[count])
        count++;
    char **next = storage->failed ? NULL : calloc(count + TLD_COUNT(ours) + 1, sizeof *next);
    if (!next)
        return TLD_E_MEMORY;
    injection->environment = next;
    for (size_t i = 0; i < count; i++)
        if (!is_set_among(environ[i], ours, TLD_COUNT(ours)))
            *next++ = environ[i];
    memcpy(next, ours, sizeof ours);
    return TLD_OK;
}

static tld_status prepare(struct injection *injection, struct error *error)
{
    const char *library = NULL;
    struct sockaddr_un address;
    if (!*PRELOAD_ARMNN)
        return error_set(
            error,
            "--inject needs a tldecode built with Arm NN's headers (Debian: "
            "libarmnn-dev), and this one was built without, as a static one always is; leave out "
            "--inject, and set m_EnableProfiling and m_TimelineEnabled in the application");
    TLD_TRY(find_library(injection, &library, error));
    TLD_TRY(open_notes(injection, &address, error));
    return make_environment(injection, library, address.sun_path + 1);
}

static void release(struct injection *injection)
{
    if (injection->notes >= 0)
        (void)close(injection->notes);
    if (injection->folder >= 0)
        (void)close(injection->folder);
    free(injection->environment);
    tld_arena_free(&injection->storage);
    *injection = (struct injection){0};
}

tld_status injection_prepare(struct injection *injection, struct error *error)
{
    *injection = (struct injection){.notes = -1, .folder = -1};
    const tld_status status = prepare(injection, error);
    if (status != TLD_OK)
        release(injection);
    return status;
}

static void tell(enum note note, const char *text, bool recorded, const struct notice_sink *notices)
{
    switch (note) {
    case NOTE_INJECTED:
        if (!recorded)
            notices->trouble("profiling was turned on, but Arm NN's stream did not arrive");
        break;
    case NOTE_OTHER_ARMNN:
        notices->trouble("not injected: the command's Arm NN is in %s, and this tldecode was built "
                         "for " PRELOAD_ARMNN "; build it with that Arm NN's headers",
                         text);
        break;
    case NOTE_NO_ADAPTER:
        notices->trouble("not injected: %s", text);
        break;
    case NOTE_OWN_HANDLERS:
        notices->trouble("not injected: the command reads Arm NN's stream itself, through "
                         "m_LocalPacketHandlers");
        break;
    case NOTE_SMALL_POOL:
        notices->trouble("warning: this build of Arm NN does not let its buffers be enlarged, and "
                         "may throw BufferExhaustion");
        break;
    case NOTE_HELD_BETWEEN:
        notices->news("the command outran the recording and was made to wait between inferences, "
                      "which lowers its rate");
        break;
    case NOTE_HELD_WITHIN:
        notices->trouble("warning: the command outran the recording and was made to wait in the "
                         "middle of its work, so its longest times may include that wait");
        break;
    case NOTE_FORKED:
        notices->trouble("warning: a forked process used its parent's runtime, and is not "
                         "recorded; create the runtime after the fork");
        break;
    case NOTE_SEVERAL_RUNTIMES:
        notices->news("a process had several runtimes at once; they share one count of GUIDs, so "
                      "a gap in one's GUIDs need not be a loss");
        break;
    case NOTE_UNDESCRIBED:
        notices->news("a network lacks its operators and shapes: %s", text);
        break;
    }
}

/* False once there are no more. One who only asked whether we are here leaves an empty note. */
static bool next_note(int listener, char note[LONGEST_NOTE + 1])
{
    const int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0)
        return false;
    const ssize_t size = recv(fd, note, LONGEST_NOTE, 0);
    note[TLD_MAX(size, 0)] = '\0';
    (void)close(fd);
    return true;
}

void injection_explain(const struct injection *injection, bool recorded,
                       const struct notice_sink *notices)
{
    if (!injection->environment)
        return;
    bool told[UCHAR_MAX + 1] = {false};
    bool any = false;
    char note[LONGEST_NOTE + 1];
    for (; next_note(injection->notes, note); any = true) {
        const unsigned char kind = (unsigned char)note[0];
        if (kind && !told[kind])
            tell((enum note)kind, note + 1, recorded, notices);
        told[kind] = true;
    }
    if (!any && !recorded)
        notices->trouble("not injected: the command created no runtime through a shared Arm NN; it "
                         "uses none, has it linked statically or with -Bsymbolic, is setuid or for "
                         "another architecture, drops LD_PRELOAD (as sudo does), or runs in "
                         "another network namespace");
}

void injection_free(struct injection *injection)
{
    if (injection->environment)
        release(injection);
}
