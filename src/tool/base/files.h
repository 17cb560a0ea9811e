/*
 * Whether two names lead to one file, so that no output takes the place of an input or a log; and
 * where temporary files go.
 */
#ifndef TLD_BASE_FILES_H
#define TLD_BASE_FILES_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static inline bool is_file_open_as(const struct stat *file, int fd)
{
    struct stat other;
    return fstat(fd, &other) == 0 && file->st_dev == other.st_dev && file->st_ino == other.st_ino;
}

/* "-" is standard input, and NULL no file. */
static inline bool is_file_at(const struct stat *file, const char *path)
{
    struct stat other;
    if (path && strcmp(path, "-") == 0)
        return is_file_open_as(file, STDIN_FILENO);
    return path && stat(path, &other) == 0 && file->st_dev == other.st_dev &&
           file->st_ino == other.st_ino;
}

/* A descriptor that the shell opened on the file for us to write to, with all of `flags`; or -1. */
static inline int descriptor_for(const struct stat *file, int flags)
{
    for (int fd = STDOUT_FILENO; fd < 256; fd++)
        if (is_file_open_as(file, fd) && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY &&
            (fd <= STDERR_FILENO || (fcntl(fd, F_GETFL) & flags) == flags))
            return fd;
    return -1;
}

static inline const char *temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

#endif
