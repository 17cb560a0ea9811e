#include "record/scratch.h"

#include <glob.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "suites.h"

static char folder[4096];
unsigned notice_counts[NOTICE_UNWRITTEN + 1];

static void count_notice(void *user, const struct notice *notice)
{
    (void)user;
    notice_counts[notice->kind]++;
}

const struct notice_sink notice_counter = {count_notice, NULL};

void enter_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/tldecode-XXXXXX", parent ? parent : "/tmp");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    memset(notice_counts, 0, sizeof notice_counts);
}

void leave_scratch(void)
{
    glob_t found = {0};
    ck_assert(chdir(folder) == 0);
    (void)glob("*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        (void)remove(found.gl_pathv[i]);
    globfree(&found);
    ck_assert(chdir("/") == 0 && rmdir(folder) == 0);
}

void put_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void assert_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "%s is missing", path);
    for (size_t i = 0; i < size; i++)
        if (getc(file) != ((const uint8_t *)data)[i])
            ck_abort_msg("%s differs at byte %zu", path, i);
    ck_assert_int_eq(getc(file), EOF);
    (void)fclose(file);
}

void close_destinations(struct destinations *files)
{
    while (!destinations_update(files, true))
        (void)poll(NULL, 0, 1);
    destinations_free(files);
}
