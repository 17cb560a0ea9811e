/* The profiler, with scripted instruments. */
#include "fixture.h"
#include "suites.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <tldecode/profiler.h>
#include <unistd.h>

#include "common/clock.h"

static tld_profiler *profiler;
static bytes calls;
static const char *failing_call;

static void set_up(void)
{
    profiler = tld_profiler_new();
    failing_call = "";
}

static void tear_down(void)
{
    tld_profiler_free(profiler);
    bytes_free(&calls);
    calls = (bytes){0};
}

static tld_status log_call(const char *id, const char *what)
{
    const size_t from = calls.size;
    bytes_printf(&calls, "%s%s ", id, what);
    return strcmp(calls.data + from, failing_call) == 0 ? TLD_E_LIMIT : TLD_OK;
}

#define LOGGED_STEP(name, mark)                                                                    \
    static tld_status name(void *id)                                                               \
    {                                                                                              \
        return log_call(id, mark);                                                                 \
    }
LOGGED_STEP(log_test_start, "[")
LOGGED_STEP(log_start, "(")
LOGGED_STEP(log_stop, ")")
LOGGED_STEP(log_test_stop, "]")

static tld_status log_body(void *user)
{
    (void)user;
    return log_call("body", "");
}

static tld_status log_read(void *id, tld_readings *readings)
{
    (void)readings;
    return log_call(id, "?");
}

static tld_status log_test_read(void *id, tld_readings *readings)
{
    (void)readings;
    return log_call(id, "!");
}

static const char *header_in_shared_buffer(void *id)
{
    static char text[16];
    (void)snprintf(text, sizeof text, "about %s", (const char *)id);
    return text;
}

static void log_release(void *id)
{
    (void)log_call(id, "~");
}

static tld_status add_logger(char *id)
{
    return tld_profiler_add(profiler,
                            &(tld_instrument){sizeof(tld_instrument), id, id, log_test_start,
                                              log_start, log_stop, log_test_stop, log_read,
                                              log_test_read, header_in_shared_buffer, log_release});
}

static void add_loggers(void)
{
    static char ids[][2] = {"a", "b"};
    ASSERT_OK(add_logger(ids[0]));
    ASSERT_OK(add_logger(ids[1]));
}

static const struct {
    const char *failing_call;
    const char *calls;
} orders[] = {
    {"", "a[ b[ a( b( body b) a) a? b? a( b( body b) a) a? b? b] a] a! b! "},
    {"b[ ", "a[ b[ a] "},
    {"b( ", "a[ b[ a( b( a) b] a] a! b! "},
    {"body ", "a[ b[ a( b( body b) a) b] a] a! b! "},
    {"b) ", "a[ b[ a( b( body b) a) b] a] a! b! "},
    {"a? ", "a[ b[ a( b( body b) a) a? b] a] a! b! "},
};

START_TEST(stops_mirror_starts_and_reads_come_last_whatever_fails)
{
    failing_call = orders[_i].failing_call;
    add_loggers();
    ck_assert_int_eq(tld_profiler_run(profiler, "t", 0, 2, log_body, NULL),
                     *failing_call ? TLD_E_LIMIT : TLD_OK);
    ck_assert_str_eq(bytes_text(&calls), orders[_i].calls);
}
END_TEST

START_TEST(warm_up_is_not_measured)
{
    add_loggers();
    ASSERT_OK(tld_profiler_run(profiler, "t", 2, 1, log_body, NULL));
    ck_assert_str_eq(bytes_text(&calls), "body body a[ b[ a( b( body b) a) a? b? b] a] a! b! ");
}
END_TEST

START_TEST(calls_out_of_order_are_refused_and_freeing_stops_all)
{
    add_loggers();
    ck_assert_int_eq(tld_profiler_start(profiler), TLD_E_INVALID);
    ASSERT_OK(tld_profiler_test_start(profiler, "t"));
    ck_assert_int_eq(tld_profiler_stop(profiler), TLD_E_INVALID);
    ck_assert_int_eq(tld_profiler_add_builtin(profiler, TLD_WALL_CLOCK), TLD_E_INVALID);
    ASSERT_OK(tld_profiler_start(profiler));
    ck_assert_int_eq(tld_profiler_test_stop(profiler), TLD_E_INVALID);
    tld_profiler_free(profiler);
    profiler = NULL;
    ck_assert_str_eq(bytes_text(&calls), "a[ b[ a( b( b) a) b] a] b~ a~ ");
}
END_TEST

START_TEST(an_id_that_could_share_a_key_is_refused_and_released)
{
    add_loggers();
    ck_assert_int_eq(add_logger((char[]){"a"}), TLD_E_INVALID);
    ck_assert_int_eq(add_logger((char[]){"a/b"}), TLD_E_INVALID);
    ck_assert_int_eq(tld_profiler_add(profiler, &(tld_instrument){.id = "sizeless"}),
                     TLD_E_INVALID);
    ck_assert_str_eq(bytes_text(&calls), "a~ a/b~ ");
}
END_TEST

START_TEST(each_instrument_keeps_its_header)
{
    add_loggers();
    ASSERT_OK(tld_profiler_run(profiler, "t", 0, 1, log_body, NULL));
    ck_assert_str_eq(tld_profiler_header(profiler, "a"), "about a");
    ck_assert_str_eq(tld_profiler_header(profiler, "b"), "about b");
    ck_assert_ptr_null(tld_profiler_header(profiler, "c"));
}
END_TEST

START_TEST(instruments_make_a_table)
{
    bytes text = {0};
    tld_printer *printer = tld_printer_new(TLD_FORMAT_CSV, 0, collect, &text);
    tld_view *view = tld_view_new(tld_profiler_instrument_schema());

    add_loggers();
    ASSERT_OK(tld_profiler_run(profiler, "t", 0, 1, log_body, NULL));
    const tld_rows rows = tld_profiler_instrument_rows(profiler);
    ASSERT_OK(tld_printer_table(printer, view, &rows));
    ASSERT_OK(tld_printer_finish(printer));
    ck_assert_str_eq(bytes_text(&text), "id,header\na,about a\nb,about b\n");
    tld_view_free(view);
    tld_printer_free(printer);
    bytes_free(&text);
}
END_TEST

typedef struct {
    const double *next;
    const char *unit;
} script;

/* It drops the status, as a careless instrument would. */
static tld_status recite(void *user, tld_readings *readings)
{
    script *values = user;
    (void)tld_readings_add(readings, "x", values->unit, *values->next++);
    return TLD_OK;
}

static void add_script(script *values)
{
    ASSERT_OK(tld_profiler_add(profiler, &(tld_instrument){.size = sizeof(tld_instrument),
                                                           .id = "s",
                                                           .user = values,
                                                           .measurements = recite}));
}

static tld_status run(const char *test, size_t iterations)
{
    return tld_profiler_run(profiler, test, 0, iterations, log_body, NULL);
}

START_TEST(a_key_takes_no_second_unit_and_no_nan)
{
    script values = {(const double[]){1, 1000, NAN}, "ms"};
    add_script(&values);
    ASSERT_OK(run("t", 1));
    values.unit = "us";
    ck_assert_int_eq(run("t", 1), TLD_E_INVALID);
    values.unit = "ms";
    ck_assert_int_eq(run("t", 1), TLD_E_INVALID);

    ck_assert_uint_eq(tld_profiler_result_count(profiler), 1);
    ck_assert_uint_eq(tld_profiler_result(profiler, 0)->count, 1);
    ck_assert_str_eq(tld_profiler_result(profiler, 0)->unit, "ms");
}
END_TEST

/* The squared deviations add up to 160 and 24, so the variances are 160 / 8 and 24 / 3. */
START_TEST(statistics_match_values_worked_by_hand)
{
    script values = {(const double[]){18, 2, 10, 14, 6, 10, 10, 10, 10, 4, -2, -2, 0, 0.5}, "m"};
    bytes text = {0};
    tld_printer *printer = tld_printer_new(TLD_FORMAT_CSV, 0, collect, &text);

    add_script(&values);
    ASSERT_OK(run("odd", 9));
    ASSERT_OK(run("even", 4));
    ASSERT_OK(run("one", 1));
    ASSERT_OK(tld_profiler_print(profiler, printer));
    ASSERT_OK(tld_printer_finish(printer));
    ck_assert_str_eq(bytes_text(&text),
                     "test,key,unit,per,count,min,median,mean,max,stddev,missing,reason\n"
                     "odd,s/x,m,iteration,9,2.0,10.0,10.0,18.0,4.4721,0,\n"
                     "even,s/x,m,iteration,4,-2.0,-1.0,0.0,4.0,2.8284,0,\n"
                     "one,s/x,m,iteration,1,0.5,0.5,0.5,0.5,,0,\n");
    tld_printer_free(printer);
    bytes_free(&text);
}
END_TEST

/* Spends a millisecond of CPU time, and touches a fresh page. */
static tld_status toil(void *user)
{
    const uint64_t until = tld_clock_ns(CLOCK_THREAD_CPUTIME_ID) + TLD_MILLISECOND;
    char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    (void)user;
    ck_assert_ptr_ne(page, MAP_FAILED);
    *page = 1;
    while (tld_clock_ns(CLOCK_THREAD_CPUTIME_ID) < until)
        continue;
    return munmap(page, 1) == 0 ? TLD_OK : TLD_E_INVALID;
}

static const struct {
    tld_builtin builtin;
    size_t index;
    const char *key;
    size_t count;
    double least;
} floors[] = {
    {TLD_WALL_CLOCK, 0, "wall/time", 3, 0.5e6},
    {TLD_CPU_TIME, 0, "cpu/time", 3, 0.5e6},
    {TLD_RESOURCE_USE, 0, "rusage/minflt", 3, 1},
    {TLD_RESOURCE_USE, 4, "rusage/maxrss", 1, 4},
};

START_TEST(built_in_instruments_see_work)
{
    ASSERT_OK(tld_profiler_add_builtin(profiler, floors[_i].builtin));
    ASSERT_OK(tld_profiler_run(profiler, "t", 0, 3, toil, NULL));
    const tld_result *result = tld_profiler_result(profiler, floors[_i].index);
    ck_assert_str_eq(result->key, floors[_i].key);
    ck_assert_uint_eq(result->count, floors[_i].count);
    ck_assert_double_ge(result->min, floors[_i].least);
}
END_TEST

SUITE(profiler)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    ADD_CASES(tests, stops_mirror_starts_and_reads_come_last_whatever_fails, orders);
    tcase_add_test(tests, warm_up_is_not_measured);
    tcase_add_test(tests, calls_out_of_order_are_refused_and_freeing_stops_all);
    tcase_add_test(tests, an_id_that_could_share_a_key_is_refused_and_released);
    tcase_add_test(tests, each_instrument_keeps_its_header);
    tcase_add_test(tests, instruments_make_a_table);
    tcase_add_test(tests, a_key_takes_no_second_unit_and_no_nan);
    tcase_add_test(tests, statistics_match_values_worked_by_hand);
    ADD_CASES(tests, built_in_instruments_see_work, floors);
}
