#include "trace/lineage.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/clock_labels.h"
#include "trace/trace_file.h"

enum {
    HEAD_SIZE = 4096,
    MOST_ANCESTORS = 64,
    PARENT_FIELD = 4, /* of /proc/PID/stat */
    START_FIELD = 22
};

/* As /proc numbers it. What is not known is 0. */
struct process {
    uint64_t pid;
    uint64_t parent;
    uint64_t start; /* in ticks since boot; exec leaves it alone */
};

/* Fields count from 1. The second is a name in brackets, which may hold anything. */
static uint64_t stat_field(const char *line, int number)
{
    const char *at = strrchr(line, ')');
    for (int field = 2; at && field < number; field++)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, NULL, 10) : 0;
}

static struct process read_process(const char *path)
{
    char line[1024];
    (void)tld_read_start(path, line, sizeof line);
    return (struct process){strtoull(line, NULL, 10), stat_field(line, PARENT_FIELD),
                            stat_field(line, START_FIELD)};
}

/* /proc may be that of an outer pid namespace, where getpid() would name another process. */
static struct process this_process(void)
{
    const struct process process = read_process("/proc/self/stat");
    return process.pid ? process : (struct process){.pid = (uint64_t)getpid()};
}

static struct process parent_of(struct process child)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%" PRIu64 "/stat", child.parent);
    return read_process(path);
}

/* A number that fork keeps and exec changes. */
static uint64_t program_stamp;

static void stamp_program(void)
{
    program_stamp = tld_now_ns();
}

/* Words the label as if this program ran in `process`. Returns its length without the stamp. */
static size_t describe(tld_label_text *label, struct process process)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char boot[TLD_BOOT_ID_SIZE + 1];
    pthread_once(&once, stamp_program);
    (void)tld_read_boot_id(boot);
    (void)snprintf(label->text, sizeof label->text,
                   TLD_WRITER_LABEL "%s %" PRIu64 " %" PRIu64 " %" PRIu64, boot, process.pid,
                   process.start, program_stamp);
    return (size_t)(strrchr(label->text, ' ') + 1 - label->text);
}

void tld_describe_writer(tld_label_text *label)
{
    (void)describe(label, this_process());
}

/* Only a regular file is opened: a reader that came and went would disturb a FIFO. */
static size_t read_head_if_unlocked(const char *path, char head[HEAD_SIZE])
{
    struct stat status;
    const bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const int fd = is_regular ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return 0;
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    const bool is_locked = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    const ssize_t size = is_locked ? 0 : read(fd, head, HEAD_SIZE);
    (void)close(fd);
    return size > 0 ? (size_t)size : 0;
}

bool tld_is_from_before_exec(const char *path)
{
    char head[HEAD_SIZE];
    const size_t size = read_head_if_unlocked(path, head);
    struct process process = this_process();
    for (int i = 0; size > 0 && process.pid > 0 && i <= MOST_ANCESTORS; i++) {
        tld_label_text label;
        if (memmem(head, size, label.text, describe(&label, process)))
            return !memmem(head, size, label.text, strlen(label.text));
        process = parent_of(process);
    }
    return false;
}
