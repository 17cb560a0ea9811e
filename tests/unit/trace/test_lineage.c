/* Whose trace a file is. */
#include "suites.h"
#include "trace/writers.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void put_own_trace(const char *path)
{
    tld_label_text label;
    tld_describe_writer(&label);
    put_file(path, label.text);
}

static bool child_finds_it_from_before_exec(const char *path)
{
    int status;
    const pid_t child = fork();
    if (child == 0)
        _exit(tld_is_from_before_exec(path));
    ck_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

START_TEST(another_program_of_this_process_came_before_an_exec)
{
    put_trace_from_before_exec("run");
    ck_assert(tld_is_from_before_exec("run"));
}
END_TEST

/* The shell reads the parent's start. A child could not ask about ours, which qemu-user fakes. */
START_TEST(so_did_the_program_of_the_parent)
{
    char command[256];
    (void)snprintf(command, sizeof command,
                   "echo tldecode.writer $(cat /proc/sys/kernel/random/boot_id) %d "
                   "$(sed 's/.*) //' /proc/%d/stat | cut -d ' ' -f 20) 0 >run",
                   getppid(), getppid());
    ck_assert_int_eq(system(command), 0); /* NOLINT(cert-env33-c) */
    ck_assert(tld_is_from_before_exec("run"));
}
END_TEST

START_TEST(this_program_did_not_even_after_a_fork)
{
    put_own_trace("run");
    ck_assert(!tld_is_from_before_exec("run"));
    ck_assert(!child_finds_it_from_before_exec("run"));
}
END_TEST

/* The words are the label's name, the boot, the pid and when the process started. */
START_TEST(another_boot_pid_or_start_is_another_run)
{
    tld_label_text label;
    tld_describe_writer(&label);
    memcpy(strrchr(label.text, ' '), " 0", sizeof " 0");
    char *word = label.text;
    for (int i = 0; i < _i; i++)
        word = strchr(word, ' ') + 1;
    *word = 'x';
    put_file("run", label.text);
    ck_assert(!tld_is_from_before_exec("run"));
}
END_TEST

START_TEST(a_trace_that_is_still_being_written_is_left_to_its_lock)
{
    put_trace_from_before_exec("run");
    const int fd = open("run", O_WRONLY | O_CLOEXEC);
    ck_assert_int_eq(fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}), 0);
    ck_assert(!child_finds_it_from_before_exec("run"));
    (void)close(fd);
}
END_TEST

/* Opening the FIFO would wait for ever. */
START_TEST(what_names_no_writer_is_no_trace)
{
    put_file("empty", "");
    put_file("other", "tldecode.clocks 1 2");
    ck_assert_int_eq(mkfifo("fifo", 0600), 0);
    static const char *const paths[] = {"missing", "empty", "other", "fifo", "."};
    for (size_t i = 0; i < COUNT(paths); i++)
        ck_assert_msg(!tld_is_from_before_exec(paths[i]), "%s", paths[i]);
}
END_TEST

SUITE(lineage)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, another_program_of_this_process_came_before_an_exec);
    tcase_add_test(tests, so_did_the_program_of_the_parent);
    tcase_add_test(tests, this_program_did_not_even_after_a_fork);
    tcase_add_loop_test(tests, another_boot_pid_or_start_is_another_run, 1, 4);
    tcase_add_test(tests, a_trace_that_is_still_being_written_is_left_to_its_lock);
    tcase_add_test(tests, what_names_no_writer_is_no_trace);
}
