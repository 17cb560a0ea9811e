/* Fails each allocation of a job in turn. The linker's --wrap sends them all through this file. */
#include "fixture.h"
#include "suites.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <tldecode/profiler.h>

#include "check/audit.h"
#include "load/readers.h"
#include "profile/store.h"

static struct {
    size_t requests;
    size_t doomed; /* the request that fails, counting from 1 */
    size_t blocks; /* allocated, less freed */
} heap;

static bool grants(void)
{
    if (++heap.requests != heap.doomed)
        return true;
    errno = ENOMEM; /* a static libpcap comes here too, and passes this on */
    return false;
}

static void *counted(void *block)
{
    heap.blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);
void __real_free(void *block), __wrap_free(void *block);

void *__wrap_malloc(size_t size)
{
    return grants() ? counted(__real_malloc(size)) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return grants() ? counted(__real_calloc(count, size)) : NULL;
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    return grants() ? __real_realloc(block, size) : NULL;
}

void __wrap_free(void *block)
{
    heap.blocks -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming) */

/* Small pieces make the parser carry packets over. */
static tld_status feed(tld_parser *parser, const bytes *capture)
{
    const size_t step = 1000;

    for (size_t at = 0; at < capture->size; at += step)
        TLD_TRY(tld_parser_feed(parser, capture->data + at, TLD_MIN(step, capture->size - at)));
    return tld_parser_finish(parser);
}

static tld_status fill(tld_parser *parser, tld_model *model, tld_names *names, const bytes *capture)
{
    TLD_TRY(tld_model_attach(model, parser, TLD_RECORD_ALL));
    TLD_TRY(tld_names_attach(names, parser));
    return feed(parser, capture);
}

static tld_status store(const bytes *capture)
{
    tld_parser *parser = tld_parser_new();
    tld_model *model = tld_model_new();
    tld_names *names = tld_names_new();
    tld_status status =
        parser && model && names ? fill(parser, model, names, capture) : TLD_E_MEMORY;

    tld_names_free(names);
    tld_model_free(model);
    tld_parser_free(parser);
    return status;
}

static tld_status measure(tld_parser *parser, tld_profile *profile, const bytes *capture)
{
    TLD_TRY(tld_profile_attach(profile, parser));
    TLD_TRY(feed(parser, capture));

    /* No recording has a region or a kernel. */
    tld_span span = {.duration = 1, .inference = TLD_NONE, .thread = TLD_NONE};
    TLD_TRY(tld_profile_add_region_group(profile, &span.network));
    TLD_TRY(tld_profile_add_region(profile, span.network, TLD_NONE, "frame", &span.layer));
    TLD_TRY(tld_profile_add_span(profile, &span));
    TLD_TRY(tld_profile_add_kernel_run(profile, "gemm", 1));
    return tld_profile_finish(profile, 0);
}

static tld_status make_profile(const bytes *capture)
{
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = tld_profile_new();
    tld_status status = parser && profile ? measure(parser, profile, capture) : TLD_E_MEMORY;

    tld_parser_free(parser);
    tld_profile_free(profile);
    return status;
}

static tld_status audit_in_instalments(tld_parser *parser, tld_profile *profile,
                                       struct audit *audit, const bytes *capture)
{
    profile->instalment = 2;
    TLD_TRY(tld_profile_attach(profile, parser));
    TLD_TRY(audit_attach(audit, parser));
    TLD_TRY(tld_parser_feed(parser, capture->data, capture->size / 2));
    TLD_TRY(tld_profile_catch_up(profile));
    TLD_TRY(tld_parser_feed(parser, capture->data + capture->size / 2,
                            capture->size - capture->size / 2));
    TLD_TRY(tld_parser_finish(parser));
    return tld_profile_finish(profile, 0);
}

static tld_status stream_keeping(enum tld_keeping keeps, const bytes *capture)
{
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = tld_profile_new();
    struct audit *audit = audit_new((tld_problem_sink){0}, profile);
    tld_status status = TLD_E_MEMORY;

    if (parser && profile && audit) {
        profile->keeps = keeps;
        status = audit_in_instalments(parser, profile, audit, capture);
    }
    tld_parser_free(parser);
    audit_free(audit);
    tld_profile_free(profile);
    return status;
}

static tld_status stream(const bytes *capture)
{
    for (enum tld_keeping keeps = TLD_KEEP_SPANS; keeps <= TLD_KEEP_NOTHING; keeps++)
        TLD_TRY(stream_keeping(keeps, capture));
    return TLD_OK;
}

#define ENCODED_KINDS(X)                                                                           \
    X(metadata)                                                                                    \
    X(directory)                                                                                   \
    X(counter_directory)                                                                           \
    X(selection)                                                                                   \
    X(sample)                                                                                      \
    X(label)                                                                                       \
    X(entity)                                                                                      \
    X(event_class)                                                                                 \
    X(event)                                                                                       \
    X(relationship)

ENCODED_KINDS(DEFINE_RELAY)

static tld_status encode_again(const bytes *capture)
{
    tld_parser *parser = tld_parser_new();
    tld_encoder *encoder = tld_encoder_new(0);
    tld_status status = TLD_E_MEMORY;

    if (parser && encoder) {
#define ADD_RELAY(kind) (void)tld_parser_on_##kind(parser, relay_##kind, encoder);
        ENCODED_KINDS(ADD_RELAY)
        status = feed(parser, capture);
    }
    tld_encoder_free(encoder);
    tld_parser_free(parser);
    return status;
}

static void fetch_byte(const void *source, size_t row, uint32_t wanted, tld_cell *cells)
{
    (void)wanted;
    cells[0] = (tld_cell){.text = "byte", .present = true};
    cells[1] = (tld_cell){.number = ((const uint8_t *)source)[row], .present = true};
}

static tld_status discard(void *user, const void *data, size_t size)
{
    (void)user, (void)data, (void)size;
    return TLD_OK;
}

static tld_status print_sorted(tld_printer *printer, tld_view *view, const bytes *capture)
{
    TLD_TRY(tld_view_where(view, "name~b*"));
    TLD_TRY(tld_view_where(view, "value>0"));
    TLD_TRY(tld_view_sort(view, "-value"));
    TLD_TRY(
        tld_printer_table(printer, view, &(tld_rows){capture->size, fetch_byte, capture->data}));
    return tld_printer_finish(printer);
}

static tld_status print_as(tld_format format, const bytes *capture)
{
    static const tld_column columns[] = {{"name", TLD_COLUMN_TEXT, 0},
                                         {"value", TLD_COLUMN_NUMBER, 0}};
    static const tld_schema schema = {"bytes", columns, COUNT(columns), NULL};
    tld_view *view = tld_view_new(&schema);
    tld_printer *printer = tld_printer_new(format, 0, discard, NULL);
    tld_status status = view && printer ? print_sorted(printer, view, capture) : TLD_E_MEMORY;

    tld_printer_free(printer);
    tld_view_free(view);
    return status;
}

static tld_status print(const bytes *capture)
{
    for (tld_format format = TLD_FORMAT_TABLE; format <= TLD_FORMAT_MARKDOWN; format++)
        TLD_TRY(print_as(format, capture));
    return TLD_OK;
}

static tld_status idle(void *user)
{
    (void)user;
    return TLD_OK;
}

static tld_status run_tests(tld_profiler *profiler, tld_printer *printer, const char *name)
{
    TLD_TRY(tld_profiler_add_builtin(profiler, TLD_RESOURCE_USE));
    TLD_TRY(tld_profiler_add_builtin(profiler, TLD_WALL_CLOCK));
    for (int i = 0; i < 2; i++)
        TLD_TRY(tld_profiler_run(profiler, name + i, 1, 40, idle, NULL));
    return tld_profiler_print(profiler, printer);
}

static tld_status run_profiler(const bytes *text)
{
    tld_profiler *profiler = tld_profiler_new();
    tld_printer *printer = tld_printer_new(TLD_FORMAT_CSV, 0, discard, NULL);
    tld_status status =
        profiler && printer ? run_tests(profiler, printer, bytes_text(text)) : TLD_E_MEMORY;

    tld_printer_free(printer);
    tld_profiler_free(profiler);
    return status;
}

struct memory_source {
    struct source source;
    const bytes *content;
    size_t at;
};

static size_t pull_memory(struct source *source, void *buffer, size_t size)
{
    struct memory_source *memory = (struct memory_source *)source;

    size = TLD_MIN(size, memory->content->size - memory->at);
    memcpy(buffer, memory->content->data + memory->at, size);
    memory->at += size;
    return size;
}

static tld_status open_connection(void *user, const char *peers, void **connection)
{
    (void)peers;
    *connection = user;
    return TLD_OK;
}

static tld_status count_data(void *total, enum direction direction, const uint8_t *data,
                             size_t size)
{
    (void)direction, (void)data;
    *(size_t *)total += size;
    return TLD_OK;
}

static tld_status refuse_loss(void *total, enum direction direction, uint64_t size,
                              const char *cause)
{
    (void)total, (void)direction, (void)size, (void)cause;
    return TLD_STOP;
}

static tld_status close_connection(void *total)
{
    return *(size_t *)total > 0 ? TLD_OK : TLD_STOP;
}

static tld_status unwrap(const bytes *file)
{
    size_t total = 0;
    struct memory_source memory = {.source.pull = pull_memory, .content = file};
    const struct receiver receiver = {open_connection, count_data, refuse_loss, close_connection,
                                      &total};
    const struct input_reader *reader;
    const tld_status status = read_input(&memory.source, &receiver, NULL, &reader);

    free(source_take_peeked(&memory.source).at);
    return status;
}

static const struct {
    tld_status (*run)(const bytes *input);
    const char *file;
    int copies;
} jobs[] = {
    {store, "armnn-19.11/tiny.bin", 1},
    {store, "armnn-20.02/directory-last.bin", 1},
    {store, "armnn-20.05/tiny.bin", 1},
    {store, "armnn-20.08/convnet.bin", 1},
    {store, "armnn-20.08/tiny.bin", 2},
    {store, "damaged/cut-mid-packet.bin", 1},
    {encode_again, "armnn-20.05/tiny.bin", 1},
    {encode_again, "armnn-20.08/convnet.bin", 1},
    {print, "armnn-19.11/tiny.bin", 1},
    {run_profiler, "README.md", 1}, /* as a name, long enough to need memory of its own */
    {unwrap, "pcap/two-clients.pcap", 1},
    {unwrap, "pcap/dumpcap.pcapng", 1},
    {make_profile, "armnn-20.02/directory-last.bin", 1},
    {make_profile, "armnn-20.08/activated-late.bin", 1},
    {make_profile, "armnn-20.08/names.bin", 1},
    {make_profile, "damaged/network-missing.bin", 1},
    {stream, "armnn-20.05/tiny.bin", 1},
    {stream, "armnn-20.08/two-threads.bin", 1},
    {stream, "armnn-23.08/aarch64/inferences-failed.bin", 1},
};

/* Returns whether the job got as far as the doomed request. */
static bool run_failing(int job, const bytes *input, size_t doomed)
{
    heap.requests = heap.blocks = 0;
    heap.doomed = doomed;
    tld_status status = jobs[job].run(input);
    bool failed = heap.requests >= doomed;
    size_t leaked = heap.blocks;
    heap.doomed = 0;

    ck_assert_msg(status == (failed ? TLD_E_MEMORY : TLD_OK), "%s, failing allocation %zu: %s",
                  jobs[job].file, doomed, tld_status_text(status));
    ck_assert_msg(leaked == 0, "%s, failing allocation %zu: %zu blocks leak", jobs[job].file,
                  doomed, leaked);
    return failed;
}

START_TEST(any_failed_allocation_gives_an_error_and_no_leak)
{
    bytes file = read_capture(jobs[_i].file, "");
    bytes input = {0};
    size_t doomed = 1;

    for (int i = 0; i < jobs[_i].copies; i++)
        bytes_add(&input, file.data, file.size);
    while (run_failing(_i, &input, doomed))
        doomed++;
    ck_assert_msg(doomed > 1, "no allocation was intercepted");
    bytes_free(&input);
    bytes_free(&file);
}
END_TEST

SUITE(memory)
{
    ADD_CASES(tests, any_failed_allocation_gives_an_error_and_no_leak, jobs);
}
