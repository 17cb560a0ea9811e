#include "record/scratch.h"

#include <glob.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "suites.h"

static char folder[4096];
static char notices[8192];

TLD_PRINTF(1, 2) static void log_notice(const char *format, ...)
{
    const size_t length = strlen(notices);
    TLD_FORMAT_INTO(notices + length, sizeof notices - length, format);
}

const struct notice_sink notice_log = {log_notice, log_notice, log_notice};

void assert_noticed(const char *text)
{
    ck_assert_msg(strstr(notices, text), "the notices are: %s", notices);
}

void assert_noticed_once(const char *text)
{
    const char *found = strstr(notices, text);
    ck_assert_msg(found && !strstr(found + 1, text), "the notices are: %s", notices);
}

void enter_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/tldecode-XXXXXX", parent ? parent : "/tmp");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    notices[0] = '\0';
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
