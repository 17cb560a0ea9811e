/* Prefixes, held against a sample. */
#include "import/armnn_json/prefix.h"
#include "suites.h"

#include <string.h>

static struct slice whole(const char *text)
{
    return (struct slice){text, text + strlen(text)};
}

static const struct {
    const char *sample, *line;
    enum likeness first; /* that accepts the line */
    const char *rest;
} cases[] = {
    {"", "\t1,", SAME_WRITER, "\t1,"},
    {">", "> \t1,", SAME_WRITER, " \t1,"},
    {"[    9.999000]", "[   10.000100] 1,", SAME_WRITER, " 1,"},
    {"2026-12-31T23:59:59.9Z", "2027-01-01T00:00:00.12Z 1,", SAME_WRITER, " 1,"},
    {"12-25 10:00:00.1  81  81 I nn:", "12-25 10:00:01.2  81  81 I nn: 1,", SAME_WRITER, " 1,"},
    {"12-25 10:00:00.1  81  81 I nn:", "12-25 10:00:01.2 810 810 I nn: 1,", SAME_WORDS, " 1,"},
    {"12-25 10:00:00.1  81  81 I nn:", "12-25 10:00:01.2  81  81 W gc: a: 1", SAME_FIELDS, " a: 1"},
    {"Dec 31 23:59:59 pi nn[7]:", "Jan 01 00:00:00 pi nn[7]: 1,", SAME_FIELDS, " 1,"},
    {"10:00:00Z 01O", "10:00:00Z 01E 1,", SAME_FIELDS, " 1,"},
    {"Info:", "\t1,", NO_PREFIX, "\t1,"},
};

START_TEST(a_prefix_passes_from_its_likeness_on)
{
    struct slice line = whole(cases[_i].line);
    struct prefix prefix = {whole(cases[_i].sample), SAME_WRITER};
    while (!strip_prefix(&prefix, &line))
        prefix.likeness++;
    ck_assert_int_eq(prefix.likeness, cases[_i].first);
    ck_assert_str_eq(line.at, cases[_i].rest);
}
END_TEST

SUITE(prefix)
{
    ADD_CASES(tests, a_prefix_passes_from_its_likeness_on, cases);
}
