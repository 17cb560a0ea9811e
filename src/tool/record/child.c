#include "record/child.h"

#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int child_start(pid_t *child, char *const *arguments, char *const *environment,
                bool stdout_to_stderr)
{
    sigset_t none;
    sigset_t restored;
    sigemptyset(&none);
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGXFSZ);

    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);

    /* If we were started with SIGCHLD ignored, there would be no status to wait for. */
    (void)signal(SIGCHLD, SIG_DFL);
    int error = stdout_to_stderr
                    ? posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO)
                    : 0;
    if (!error)
        error = posix_spawnp(child, arguments[0], &actions, &attributes, arguments,
                             environment ? environment : environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

bool child_has_ended(pid_t child, int *status)
{
    int raw;
    if (waitpid(child, &raw, WNOHANG) != child)
        return false;
    *status = WIFSIGNALED(raw) ? SIGNALLED + WTERMSIG(raw) : WEXITSTATUS(raw);
    return true;
}

int signal_of_status(int status)
{
    return status > SIGNALLED && status < SIGNALLED + NSIG ? status - SIGNALLED : 0;
}
