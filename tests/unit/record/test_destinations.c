/* The names of recordings, and the files that they may not replace. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/scratch.h"
#include "suites.h"

static struct destinations files;
static struct error error;

static tld_status open_files(struct output_settings settings, char *const *command)
{
    return destinations_open(&files, &settings, command, notice_log, &error);
}

static void assert_next(const char *name)
{
    struct destination *destination = destinations_take(&files);
    ck_assert_ptr_nonnull(destination);
    ck_assert_str_eq(destination->name, name);
    ck_assert_int_eq(spool_put(destination->spool, "new", 3), 0);
    destinations_give_back(&files, destination);
}

static const char *const names[][2] = {
    {"run.bin", "run.2.bin"}, {"run", "run.2"}, {"./run", "./run.2"}, {"a.b.c", "a.b.2.c"}};

START_TEST(the_number_goes_before_the_extension)
{
    ASSERT_OK(open_files((struct output_settings){names[_i][0]}, NULL));
    assert_next(names[_i][0]);
    assert_next(names[_i][1]);
    close_destinations(&files);
    assert_file(names[_i][1], "new", 3);
}

START_TEST(without_force_an_existing_name_is_passed_over)
{
    put_file("run.2", "old");
    ASSERT_OK(open_files((struct output_settings){"run"}, NULL));
    assert_next("run");
    assert_next("run.3");
    close_destinations(&files);
    assert_file("run.2", "old", 3);
}

START_TEST(force_replaces_only_regular_files_that_are_no_input)
{
    ck_assert(mkfifo("run.2", 0600) == 0 && symlink("absent", "run.3") == 0);
    put_file("run.4", "LIST");
    put_file("run.5", "old and long");
    ASSERT_OK(open_files((struct output_settings){"run", true, "run.4"}, NULL));
    assert_next("run");
    assert_next("run.5");
    close_destinations(&files);
    assert_file("run.4", "LIST", 4);
    assert_file("run.5", "new", 3);
    ck_assert(access("absent", F_OK) != 0);
}

static const struct {
    struct output_settings settings;
    char *command[3];
    const char *cause;
} refusals[] = {
    {{"f.2"}, {NULL}, "f.2 exists"},
    {{"f.2", true, "./f.2"}, {NULL}, "f.2 is the input"},
    {{"link", true, "f.2"}, {NULL}, "link is the input"},
    {{"f", true, "f.2"}, {NULL}, "f.2 is the input"},
    {{"f.2", true}, {"./link"}, "f.2 is part of the command"},
    {{"f.2", true}, {"sh", "f.2"}, "f.2 is part of the command"},
    {{"f.2", true}, {"program"}, "f.2 is part of the command"},
    {{"f.2", true}, {"app", "--model=f.2"}, "f.2 is part of the command"},
    {{"dangling", true}, {NULL}, "cannot write dangling"},
};

START_TEST(a_refusal_changes_nothing)
{
    put_file("f.2", "old");
    ck_assert(symlink("f.2", "link") == 0 && symlink("f", "dangling") == 0);
    ck_assert(mkdir("bin", 0700) == 0 && link("f.2", "bin/program") == 0);
    const char *inherited = getenv("PATH");
    char *path = strdup(inherited ? inherited : "/bin:/usr/bin");
    ck_assert(path && setenv("PATH", "absent:bin", 1) == 0);
    ck_assert_int_eq(open_files(refusals[_i].settings, refusals[_i].command), E_REFUSED);
    ck_assert(setenv("PATH", path, 1) == 0);
    free(path);
    destinations_free(&files);
    ck_assert_msg(strstr(error.message, refusals[_i].cause), "%s", error.message);
    assert_file("f.2", "old", 3);
    ck_assert(access("f", F_OK) != 0);
    ck_assert(unlink("dangling") == 0 && unlink("bin/program") == 0);
}

START_TEST(a_file_open_for_appending_is_added_to)
{
    put_file("log", "old");
    const int fd = open("log", O_WRONLY | O_APPEND);
    ASSERT_OK(open_files((struct output_settings){"log", true}, NULL));
    assert_next("log");
    while (!destinations_update(&files, true))
        continue;
    destinations_free(&files);
    assert_file("log", "oldnew", 6);
    ck_assert(close(fd) == 0);
}

START_TEST(with_nothing_recorded_nothing_changes)
{
    put_file("old", "old");
    ASSERT_OK(open_files((struct output_settings){"old", true}, NULL));
    destinations_free(&files);
    ASSERT_OK(open_files((struct output_settings){"new"}, NULL));
    destinations_free(&files);
    assert_file("old", "old", 3);
    ck_assert(access("new", F_OK) != 0);
}

START_TEST(a_device_takes_one_application_at_a_time)
{
    ASSERT_OK(open_files((struct output_settings){"/dev/null"}, NULL));
    struct destination *first = destinations_take(&files);
    ck_assert_ptr_null(destinations_take(&files));
    assert_noticed_once("/dev/null holds one at a time");
    destinations_give_back(&files, first);
    assert_next("/dev/null");
    close_destinations(&files);
}

SUITE(destinations)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    ADD_CASES(tests, the_number_goes_before_the_extension, names);
    tcase_add_test(tests, without_force_an_existing_name_is_passed_over);
    tcase_add_test(tests, force_replaces_only_regular_files_that_are_no_input);
    ADD_CASES(tests, a_refusal_changes_nothing, refusals);
    tcase_add_test(tests, a_file_open_for_appending_is_added_to);
    tcase_add_test(tests, with_nothing_recorded_nothing_changes);
    tcase_add_test(tests, a_device_takes_one_application_at_a_time);
}
