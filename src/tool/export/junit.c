#include "export/junit.h"

#include "export/markup.h"

static void put_attribute(tld_writer *out, const char *name, const char *value)
{
    tld_putf(out, " %s=\"", name);
    xml_text(out, value, false);
    tld_put_char(out, '"');
}

static void open_group(tld_writer *out, const char *tag, const char *name,
                       const struct test_case *cases, size_t count)
{
    size_t failures = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < count; i++) {
        failures += cases[i].outcome == TEST_FAILED;
        skipped += cases[i].outcome == TEST_SKIPPED;
    }
    tld_put(out, tag);
    put_attribute(out, "name", name);
    tld_putf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n", count,
             failures, skipped);
}

/* Some dashboards show the attribute and some the content, so both have the message. */
static void put_outcome(tld_writer *out, enum outcome outcome, const char *message)
{
    static const char *const elements[] = {
        [TEST_PASSED] = "system-out", [TEST_FAILED] = "failure", [TEST_SKIPPED] = "skipped"};
    tld_putf(out, "      <%s", elements[outcome]);
    if (outcome != TEST_PASSED)
        put_attribute(out, "message", message);
    tld_put_char(out, '>');
    xml_text(out, message, true);
    tld_putf(out, "</%s>\n", elements[outcome]);
}

static void put_case(tld_writer *out, const struct test_case *test)
{
    tld_put(out, "    <testcase");
    put_attribute(out, "classname", test->suite);
    put_attribute(out, "name", test->name);
    if (test->outcome == TEST_PASSED && !test->message) {
        tld_put(out, "/>\n");
        return;
    }
    tld_put(out, ">\n");
    put_outcome(out, test->outcome, test->message ? test->message : "");
    tld_put(out, "    </testcase>\n");
}

void write_junit(tld_writer *out, const char *title, const struct test_case *cases, size_t count)
{
    tld_put(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_group(out, "<testsuites", title, cases, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(cases[end].suite, cases[first].suite) == 0)
            end++;
        open_group(out, "  <testsuite", cases[first].suite, cases + first, end - first);
        for (size_t i = first; i < end; i++)
            put_case(out, &cases[i]);
        tld_put(out, "  </testsuite>\n");
    }
    tld_put(out, "</testsuites>\n");
}
