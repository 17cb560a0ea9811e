/* Whole recordings, several in one process. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/recorder.h"
#include "record/scratch.h"
#include "suites.h"

static struct record_result record_command(char *const *command)
{
    char name[64];
    (void)snprintf(name, sizeof name, "tldecode-unit-%ld", (long)getpid());
    const struct record_settings settings = {{name},
                                             .output = {"run.bin"},
                                             .command = command,
                                             .duration_ns = UINT64_MAX,
                                             .notices = notice_log};
    struct record_result result;
    struct error error;
    ASSERT_OK(record(&settings, &result, &error));
    return result;
}

static uint64_t open_descriptors(void)
{
    uint64_t set = 0;
    for (int fd = 0; fd < 64; fd++)
        set |= (uint64_t)(fcntl(fd, F_GETFD) >= 0) << fd;
    return set;
}

START_TEST(a_recording_leaves_the_process_as_it_was)
{
    const uint64_t descriptors = open_descriptors();
    const int niceness = getpriority(PRIO_PROCESS, 0);
    ck_assert_int_eq(record_command((char *[]){"sh", "-c", "exit 7", NULL}).child_status, 7);
    ck_assert_int_eq(record_command((char *[]){"sh", "-c", "kill $$", NULL}).child_status, 143);

    sigset_t blocked;
    ck_assert(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGINT));
    ck_assert_uint_eq(open_descriptors(), descriptors);
    ck_assert_int_eq(getpriority(PRIO_PROCESS, 0), niceness);
    ck_assert(access("run.bin", F_OK) != 0);
}

SUITE(recorder)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_test(tests, a_recording_leaves_the_process_as_it_was);
}
