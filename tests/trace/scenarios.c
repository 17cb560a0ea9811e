/* Traced programs for tests/cli/test_trace.py. The argument picks one. */
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <tldecode/trace.h>
#include <unistd.h>

enum {
    THREADS = 4,
    MANY = 5000, /* regions; their events overflow any pipe */
    PAGES = 256
};

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "scenarios: failed: %s\n", condition);
        abort();
    }
}

static void mark(const char *label)
{
    TLD_TRACE_REGION(label);
}

static void repeat(const char *label, int count)
{
    while (count-- > 0)
        mark(label);
}

static pthread_t spawn(void *(*run)(void *), void *argument)
{
    pthread_t thread;

    REQUIRE(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

/* Scopes */

static void by_return(void)
{
    TLD_TRACE_FUNCTION();
    for (;;) {
        TLD_TRACE_REGION("loop");
        return;
    }
}

static void ways_out(void)
{
    by_return();
    for (int i = 0;; i++) {
        TLD_TRACE_REGION(i < 2 ? "continue" : "break");
        if (i < 2)
            continue;
        break;
    }
    {
        TLD_TRACE_REGION("goto");
        goto out;
    }
out:
    mark("after");
}

static void jump_from_region(jmp_buf target)
{
    TLD_TRACE_REGION("skipped");
    longjmp(target, 1); /* NOLINT(cert-err52-cpp) */
}

static void long_jump(void)
{
    {
        TLD_TRACE_REGION("outer");
        jmp_buf target;

        if (setjmp(target) == 0)
            jump_from_region(target);
    }
    mark("after");
}

static void exit_inside(void)
{
    TLD_TRACE_REGION("outer");
    TLD_TRACE_REGION("inner");
    exit(EXIT_SUCCESS);
}

#define TWO_ON_ONE_LINE()                                                                          \
    TLD_TRACE_REGION("first");                                                                     \
    TLD_TRACE_REGION("second")

static void twice(void)
{
    TWO_ON_ONE_LINE();
    TLD_TRACE_FUNCTION();
    TLD_TRACE_FUNCTION();
}

static void recurse(int depth)
{
    TLD_TRACE_FUNCTION();
    if (depth > 1)
        recurse(depth - 1);
}

static void deep(void)
{
    recurse(300);
}

static void labels(void)
{
    char label[2 * TLD_MAX_LABEL] = "reused 0";

    for (; label[7] < '3'; label[7]++)
        mark(label);
    mark("\"quoted\"\\\n");
    mark("name"); /* also a word of the protocol */
    memset(label, 'x', sizeof label - 1);
    mark(label);
}

/* Manual durations */

static void overlapping(void)
{
    {
        TLD_TRACE_REGION("opener");
        TLD_TRACE_BEGIN("first");
    }
    TLD_TRACE_BEGIN("second");
    {
        TLD_TRACE_REGION("closer");
        TLD_TRACE_END("first");
    }
    TLD_TRACE_END("second");
}

static void unpaired(void)
{
    TLD_TRACE_END("never begun");
    tld_trace_edge(TLD_END, NULL);
    TLD_TRACE_BEGIN("never ended");
    mark("after");
}

/* Threads */

static sem_t running;

static void *quit_inside(void *unused)
{
    TLD_TRACE_REGION("quitter");
    mark("step");
    pthread_exit(unused);
}

static void early_threads(void)
{
    for (int i = 0; i < 50; i++)
        pthread_join(spawn(quit_inside, NULL), NULL);
    mark("after");
}

static void *spin(void *unused)
{
    TLD_TRACE_REGION("spinner");
    repeat("step", 100);
    sem_post(&running);
    for (;; usleep(1))
        mark("step");
    return unused;
}

static void leave_threads_running(void)
{
    sem_init(&running, 0, 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_detach(spawn(spin, NULL));
        sem_wait(&running);
    }
}

static void *outlive(void *main_thread)
{
    pthread_join(*(pthread_t *)main_thread, NULL);
    mark("survivor");
    return NULL;
}

static void say_farewell(void)
{
    mark("farewell");
}

static void main_exits_first(void)
{
    static pthread_t main_thread;

    REQUIRE(atexit(say_farewell) == 0);
    main_thread = pthread_self();
    mark("main");
    pthread_detach(spawn(outlive, &main_thread));
    pthread_exit(NULL);
}

static void *flood(void *unused)
{
    repeat("step", MANY);
    return unused;
}

static void busy(void)
{
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        threads[i] = spawn(flood, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    puts("done");
}

/* Processes */

static void child(void)
{
    repeat("child", 3);
}

static void exec_child(void)
{
    execl("/proc/self/exe", "scenarios", "child", (char *)NULL);
    abort();
}

/* Forks inside a region, which both sides then leave. Prints the two pids. */
static void fork_to(void (*run)(void))
{
    TLD_TRACE_REGION("parent");
    int status;

    mark("before");
    const pid_t pid = fork();
    if (pid == 0) {
        run();
        return;
    }
    REQUIRE(pid > 0 && waitpid(pid, &status, 0) == pid && status == 0);
    mark("after");
    printf("%d %d\n", getpid(), pid);
}

static void forks(void)
{
    fork_to(child);
}

static void execs(void)
{
    fork_to(exec_child);
}

static void stops_and_execs(void)
{
    mark("before");
    printf("%d\n", getpid());
    REQUIRE(fflush(stdout) == 0 && tld_trace_stop() == TLD_OK);
    exec_child();
}

static void execs_when_told(void)
{
    mark("before");
    REQUIRE(getchar() == EOF);
    exec_child();
}

static void stops_and_spawns(void)
{
    mark("before");
    REQUIRE(tld_trace_stop() == TLD_OK);
    execs();
}

/* Waits for the end of stdin, so that the test can first close the pipe that is traced to. */
static void reader_leaves(void)
{
    mark("before");
    puts("ready");
    fflush(stdout);
    REQUIRE(getchar() == EOF);
    busy();
}

/* Starting and stopping */

static void waits(void)
{
    TLD_TRACE_REGION("waiting");
    puts("ready");
    fflush(stdout);
    REQUIRE(getchar() == EOF);
}

static void restart(void)
{
    mark("off");
    REQUIRE(tld_trace_start("missing/trace.bin", 0) == TLD_E_WRITE && errno == ENOENT);
    REQUIRE(tld_trace_start("first.bin", 0) == TLD_OK);
    REQUIRE(tld_trace_start("refused.bin", 0) == TLD_E_INVALID);
    {
        TLD_TRACE_REGION("first");
        REQUIRE(tld_trace_stop() == TLD_OK);
        mark("off");
        REQUIRE(tld_trace_start("second.bin", 0) == TLD_OK);
        tld_trace_edge(TLD_BEGIN, "second");
    }
    mark("inside");
    tld_trace_edge(TLD_END, NULL);
    REQUIRE(tld_trace_stop() == TLD_OK);
    REQUIRE(tld_trace_stop() == TLD_OK);
}

static void restart_under_threads(void)
{
    leave_threads_running();
    for (int i = 0; i < 20; i++) {
        REQUIRE(tld_trace_start("last.bin", 0) == TLD_OK);
        repeat("main", 100);
        usleep(100); /* lets the others in */
        REQUIRE(tld_trace_stop() == TLD_OK);
    }
}

/* Recorders */

static tld_status print_event(void *user, const tld_trace_event *event)
{
    fprintf(user, "%s %s %" PRIu64 " %" PRIu64 " %s\n", event->edge == TLD_BEGIN ? "begin" : "end",
            event->label, event->region, event->parent, event->nested ? "nested" : "manual");
    return strcmp(event->label, "refused") == 0 ? TLD_E_WRITE : TLD_OK;
}

static tld_status print_close(void *user)
{
    fputs("close\n", user);
    return TLD_OK;
}

static tld_recorder printer(void)
{
    return (tld_recorder){.event = print_event, .close = print_close, .user = stdout};
}

static void own_collector(void)
{
    const tld_recorder recorder = printer();
    tld_collector *collector = tld_collector_new(&recorder, 0, NULL, NULL);

    REQUIRE(collector != NULL);
    tld_collector_event(collector, TLD_BEGIN, "outer");
    tld_collector_duration(collector, TLD_BEGIN, "load");
    mark("global");
    tld_collector_event(collector, TLD_END, NULL);
    tld_collector_duration(collector, TLD_END, "load");
    tld_collector_event(collector, TLD_BEGIN, "open");
    REQUIRE(tld_collector_close(collector) == TLD_OK);
}

static void failing_recorder(void)
{
    const tld_recorder recorder = printer();

    REQUIRE(tld_trace_start_with(&recorder, 0) == TLD_OK);
    mark("refused");
    repeat("unheard", MANY);
    REQUIRE(tld_trace_stop() == TLD_E_WRITE);
}

/* Exiting at a bad moment */

static tld_status (*close_file)(void *user);

static tld_status close_slowly(void *user)
{
    sem_post(&running);
    usleep(200000); /* time enough for an exit() that does not wait */
    return close_file(user);
}

static void *stop(void *unused)
{
    REQUIRE(tld_trace_stop() == TLD_OK);
    return unused;
}

static void exit_during_stop(void)
{
    tld_recorder recorder;

    sem_init(&running, 0, 0);
    REQUIRE(tld_chrome_recorder(&recorder, "trace.json") == TLD_OK);
    close_file = recorder.close;
    recorder.close = close_slowly;
    REQUIRE(tld_trace_start_with(&recorder, 0) == TLD_OK);
    repeat("step", 100);
    pthread_detach(spawn(stop, NULL));
    sem_wait(&running);
}

static tld_status never_return(void *user, const tld_trace_event *event)
{
    (void)user;
    (void)event;
    sem_post(&running);
    pause(); /* a collector's thread takes no signal */
    return TLD_OK;
}

static void stuck_recorder(void)
{
    sem_init(&running, 0, 0);
    REQUIRE(tld_trace_start_with(&(tld_recorder){.event = never_return}, 0) == TLD_OK);
    mark("step");
    sem_wait(&running);
}

static atomic_int rounds;

/* Prints how many rounds were complete. The interrupted code may hold the locks of stdio. */
static void exit_on_signal(int number)
{
    static atomic_flag is_exiting = ATOMIC_FLAG_INIT;

    if (atomic_flag_test_and_set(&is_exiting))
        return;
    char line[32];
    const int length = snprintf(line, sizeof line, "%d\n", rounds);

    (void)number;
    REQUIRE(write(STDOUT_FILENO, line, (size_t)length) == length);
    exit(EXIT_SUCCESS);
}

/*
 * Repeats `work` in a region, until SIGINT comes after the microseconds given in $DELAY. It comes
 * again every 100 ms, because ThreadSanitizer now and then swallows a signal.
 */
static void until_interrupted(void (*work)(void))
{
    const char *delay = getenv("DELAY");
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGINT};
    timer_t timer;

    REQUIRE(delay != NULL);
    const struct itimerspec when = {.it_value.tv_nsec = 1000 * strtol(delay, NULL, 10),
                                    .it_interval.tv_nsec = 100000000};
    REQUIRE(sigaction(SIGINT, &(struct sigaction){.sa_handler = exit_on_signal}, NULL) == 0);
    mark("round");
    rounds++;
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    REQUIRE(timer_settime(timer, 0, &when, NULL) == 0);
    for (;; rounds++) {
        TLD_TRACE_REGION("round");
        work();
    }
}

static void rest(void)
{
}

static void interrupted_alone(void)
{
    until_interrupted(rest);
}

static void interrupted_among_threads(void)
{
    leave_threads_running();
    until_interrupted(rest);
}

static void use_a_collector(void)
{
    tld_recorder recorder;

    REQUIRE(tld_capture_recorder(&recorder, "/dev/null") == TLD_OK);
    REQUIRE(tld_collector_close(tld_collector_new(&recorder, 0, NULL, NULL)) == TLD_OK);
}

/* The tracer itself calls malloc() and free() here. */
static void interrupted_opening_collectors(void)
{
    until_interrupted(use_a_collector);
}

static void allocate(void)
{
    for (int i = 0; i < 100; i++) {
        void *volatile block = malloc(5000); /* too large for the caches that need no lock */
        free(block);
    }
}

static void interrupted_allocating(void)
{
    until_interrupted(allocate);
}

static void stop_tracing(void)
{
    REQUIRE(tld_trace_stop() == TLD_OK);
}

static void interrupted_with_a_stop_at_exit(void)
{
    REQUIRE(atexit(stop_tracing) == 0);
    until_interrupted(allocate);
}

/* Resource use */

static void touch_pages(const char *path, unsigned flags)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory =
        mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    REQUIRE(memory != MAP_FAILED && tld_trace_start(path, flags) == TLD_OK);
    madvise(memory, PAGES * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < PAGES; i++) {
        TLD_TRACE_REGION("touch");
        memory[i * page] = 1;
    }
    REQUIRE(tld_trace_stop() == TLD_OK);
}

static void usage(void)
{
    touch_pages("always.bin", TLD_USAGE_ALWAYS);
    touch_pages("default.json", 0);
    touch_pages("never.bin", TLD_USAGE_NEVER);
}

#define SCENARIO(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    SCENARIO(busy),
    SCENARIO(child),
    SCENARIO(deep),
    SCENARIO(early_threads),
    SCENARIO(execs),
    SCENARIO(execs_when_told),
    SCENARIO(exit_during_stop),
    SCENARIO(exit_inside),
    SCENARIO(failing_recorder),
    SCENARIO(forks),
    SCENARIO(interrupted_allocating),
    SCENARIO(interrupted_alone),
    SCENARIO(interrupted_among_threads),
    SCENARIO(interrupted_opening_collectors),
    SCENARIO(interrupted_with_a_stop_at_exit),
    SCENARIO(labels),
    SCENARIO(leave_threads_running),
    SCENARIO(long_jump),
    SCENARIO(main_exits_first),
    SCENARIO(overlapping),
    SCENARIO(own_collector),
    SCENARIO(reader_leaves),
    SCENARIO(restart),
    SCENARIO(restart_under_threads),
    SCENARIO(stops_and_execs),
    SCENARIO(stops_and_spawns),
    SCENARIO(stuck_recorder),
    SCENARIO(twice),
    SCENARIO(unpaired),
    SCENARIO(usage),
    SCENARIO(waits),
    SCENARIO(ways_out),
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: scenarios NAME\n", stderr);
    return EXIT_FAILURE;
}
