/* Measures the parser on a capture that is in memory, through the profiler's runner. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <tldecode/profiler.h>
#include <tldecode/tldecode.h>
#include <unistd.h>

#include "base/compiler.h"

enum {
    WARM_UP = 1, /* which also pages the capture in */
    ITERATIONS = 5,
    PIECE = 64 << 10
};

typedef struct {
    const char *data;
    size_t size;
    bool deliver; /* whether any callback wants the messages */
    uint64_t messages;
} job;

static tld_status count_message(void *user, const tld_message *message)
{
    (void)message;
    ((job *)user)->messages++;
    return TLD_OK;
}

static tld_status feed(tld_parser *parser, job *work)
{
    work->messages = 0;
    if (work->deliver)
        TLD_TRY(tld_parser_on_message(parser, count_message, work));
    for (size_t at = 0; at < work->size; at += PIECE)
        TLD_TRY(tld_parser_feed(parser, work->data + at, TLD_MIN(PIECE, work->size - at)));
    return tld_parser_finish(parser);
}

static tld_status parse(void *work)
{
    tld_parser *parser = tld_parser_new();
    const tld_status status = parser ? feed(parser, work) : TLD_E_MEMORY;

    tld_parser_free(parser);
    return status;
}

static tld_status describe_input(void *user, tld_readings *readings)
{
    const job *work = user;
    TLD_TRY(tld_readings_add(readings, "size", "bytes", (double)work->size));
    return tld_readings_add(readings, "delivered", "messages", (double)work->messages);
}

static tld_status measure(tld_profiler *profiler, job *work)
{
    const tld_instrument input = {
        .size = sizeof input, .id = "input", .user = work, .test_measurements = describe_input};

    TLD_TRY(tld_profiler_add(profiler, &input));
    TLD_TRY(tld_profiler_add_builtin(profiler, TLD_CPU_TIME));
    TLD_TRY(tld_profiler_add_builtin(profiler, TLD_CPU_COUNTERS));
    TLD_TRY(tld_profiler_add_builtin(profiler, TLD_WALL_CLOCK));
    TLD_TRY(tld_profiler_run(profiler, "skip", WARM_UP, ITERATIONS, parse, work));
    work->deliver = true;
    return tld_profiler_run(profiler, "deliver", WARM_UP, ITERATIONS, parse, work);
}

static tld_status write_to(void *file, const void *data, size_t size)
{
    return fwrite(data, 1, size, file) == size && fflush(file) == 0 ? TLD_OK : TLD_E_WRITE;
}

static tld_status report(job *work)
{
    tld_profiler *profiler = tld_profiler_new();
    tld_printer *printer = tld_printer_new(TLD_FORMAT_TABLE, 0, write_to, stdout);
    tld_status status = profiler && printer ? measure(profiler, work) : TLD_E_MEMORY;

    if (status == TLD_OK)
        status = tld_profiler_print(profiler, printer);
    if (status == TLD_OK)
        status = tld_printer_finish(printer);
    tld_printer_free(printer);
    tld_profiler_free(profiler);
    return status;
}

/* False, with errno, on failure. */
static bool map_capture(job *work, const char *path)
{
    struct stat file;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;

    work->size = fstat(fd, &file) == 0 ? (size_t)file.st_size : 0;
    work->data = mmap(NULL, work->size, PROT_READ, MAP_PRIVATE, fd, 0);
    (void)close(fd);
    return work->data != MAP_FAILED;
}

int main(int argc, char **argv)
{
    job work = {0};

    if (argc != 2) {
        fputs("usage: parser CAPTURE\n", stderr);
        return EXIT_FAILURE;
    }
    if (!map_capture(&work, argv[1])) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    const tld_status status = report(&work);
    if (status != TLD_OK)
        fprintf(stderr, "%s: %s\n", argv[1], tld_status_text(status));
    return status == TLD_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
