/* GatordMock's command files. */
#include "fixture.h"
#include "record/script.h"
#include "suites.h"

static const char *const line_ends[] = {"\n", "\r\n", "\r"};

START_TEST(every_command_is_read)
{
    const char *end = line_ends[_i];
    bytes text = {0};
    struct script script = {0};
    struct error error;
    bytes_printf(&text, "LIST # why%s%s set\t20000 1 65535%sENABLE%sWAIT 7%sDisable", end, end, end,
                 end, end);
    ASSERT_OK(script_parse(&script, text.data, "s", &error));

    const struct step *steps = script.steps.at;
    ck_assert_uint_eq(script.steps.count, 5);
    ck_assert_int_eq(steps[0].kind, TLD_PACKET_REQUEST_DIRECTORIES);
    ck_assert_uint_eq(steps[1].selection.period_us, 20000);
    ck_assert_uint_eq(steps[1].selection.uid_count, 2);
    ck_assert_mem_eq(steps[1].selection.uids, ((uint16_t[]){1, 65535}), 4);
    ck_assert_int_eq(steps[2].kind, TLD_PACKET_ACTIVATE);
    ck_assert_uint_eq(steps[3].wait_us, 7);
    ck_assert_int_eq(steps[4].kind, TLD_PACKET_DEACTIVATE);
    ck_assert(script.activates);
    script_free(&script);
    bytes_free(&text);
}

static void assert_refused(const char *text, const char *start)
{
    struct script script = {0};
    struct error error;
    ck_assert_int_eq(script_parse(&script, text, "s", &error), E_REFUSED);
    error.message[strlen(start)] = '\0';
    ck_assert_str_eq(error.message, start);
    script_free(&script);
}

static const char *const mistakes[][2] = {
    {"LIST\r\n\r\nFROB", "s:3: unknown command 'FROB'"},
    {"LIST\r\rWAIT", "s:3: expected a time"},
    {"\n\nWAIT -1", "s:3: expected a time"},
    {"SET 4294967296", "s:1: expected a period in microseconds up to 4294967295"},
    {"SET 1 65536", "s:1: expected a counter's uid up to 65535, not '65536'"},
    {"SET 1\nlist all", "s:2: unexpected 'all' after LIST"},
};

START_TEST(a_mistake_is_named_with_its_line)
{
    assert_refused(mistakes[_i][0], mistakes[_i][1]);
}

START_TEST(an_overlong_line_is_refused)
{
    char text[9000] = "";
    memset(text, ' ', sizeof text - 1);
    assert_refused(text, "s:1: the line is too long");
}

SUITE(script)
{
    ADD_CASES(tests, every_command_is_read, line_ends);
    ADD_CASES(tests, a_mistake_is_named_with_its_line, mistakes);
    tcase_add_test(tests, an_overlong_line_is_refused);
}
