/* A document's lines, out of all that a console mixes with them. */
#include "import/armnn_json/extract.h"
#include "suites.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define HEAD "{\n\t\"ArmNN\": {\n\t\t\"Wall clock time (Start)_#1\": {\n\t\t\t\"raw\": [\n"
#define VALUE(text) "\t\t\t\t" text "\n"
#define TAIL "\t\t\t],\n\t\t\t\"unit\": \"us\"\n\t\t}\n\t}\n}\n"
#define ONE_LINE(values) "{\"ArmNN\":{\"Wall clock time (Start)_#1\":{\"raw\":[" values "]}}}"

static const char document[] = HEAD VALUE("1234.500000,") VALUE("6789.250000") TAIL;
static const char skeleton[] = "{\"Wall clock time (Start)_#1\":{\"raw\":0,\"unit\":\"us\"}}";

static struct json_sifted sift(const char *text)
{
    struct json_site site;
    ck_assert(json_find_site(slice_of(text), &site));
    return json_extract(&site, 100);
}

static bool has_numbers(const struct json_sifted *sifted, bool or_unknown)
{
    static const double expected[] = {2, 1234.5, 6789.25};
    bool same = sifted->skeleton.numbers.count == COUNT(expected);
    for (size_t i = 0; same && i < COUNT(expected); i++) {
        const double number = sifted->skeleton.numbers.at[i];
        same = isnan(number) ? or_unknown : fabs(number - expected[i]) < 1e-9;
    }
    return same;
}

static bool is_whole(const struct json_sifted *sifted)
{
    return !sifted->fit && has_numbers(sifted, false) &&
           sifted->skeleton.text.count == strlen(skeleton) &&
           memcmp(sifted->skeleton.text.at, skeleton, strlen(skeleton)) == 0;
}

static struct json_sifted sift_with(const char *intruder, size_t at)
{
    static char text[512];
    (void)snprintf(text, sizeof text, "%.*s%s\n%s", (int)at, document, intruder, document + at);
    return sift(text);
}

#define FIRST_PLACE strlen("{\n\t\"ArmNN\": {\n")
#define LAST_PLACE (strlen(document) - strlen("\n}\n"))

static const char *const stamped[] = {"[  412.003117] thermal: zone 0 passive", "Info: {\"a\": 1},",
                                      "[1.5] usb 1\n[1.6] usb 2"};

START_TEST(a_console_line_can_land_anywhere)
{
    for (size_t at = FIRST_PLACE; at < LAST_PLACE; at++) {
        struct json_sifted sifted = sift_with(stamped[_i], at);
        ck_assert_msg(is_whole(&sifted) && sifted.doubts == 0, "at %s", document + at);
        json_skeleton_free(&sifted.skeleton);
    }
}
END_TEST

static const char *const strays[] = {"42", "42,", "7.000000,",  "12:00:01 up", "}",         "},",
                                     "],", "{",   "\"a\": \"b", "\"a\": 1,",   "link is up"};

START_TEST(any_other_line_can_stand_between_two)
{
    for (size_t at = FIRST_PLACE; at < LAST_PLACE; at++) {
        if (document[at - 1] != '\n')
            continue;
        struct json_sifted sifted = sift_with(strays[_i], at);
        ck_assert_msg(is_whole(&sifted), "at %s", document + at);
        json_skeleton_free(&sifted.skeleton);
    }
}
END_TEST

/* Digits can pass for a value or a part of one, and then all that can be done is to say so. */
START_TEST(it_never_changes_a_value_unsaid)
{
    for (size_t at = FIRST_PLACE; at < LAST_PLACE; at++) {
        struct json_sifted sifted = sift_with(strays[_i], at);
        const bool has_none = sifted.fit || sifted.skeleton.numbers.count == 0;
        const bool is_said = sifted.doubts > 0;
        ck_assert_msg(has_none || has_numbers(&sifted, is_said) ||
                          (is_said && is_digit(*strays[_i])),
                      "at %s", document + at);
        json_skeleton_free(&sifted.skeleton);
    }
}
END_TEST

static const struct {
    const char *text;
    enum json_fit fit;
} locales[] = {
    {HEAD VALUE("1234,500000,") VALUE("6789,250000") TAIL, JSON_FITS},
    {HEAD VALUE("1.234,500000,") VALUE("6.789,250000") TAIL, JSON_FITS},
    {HEAD VALUE("1,234.500000,") VALUE("6,789.250000") TAIL, JSON_FITS},
    {HEAD VALUE("1\u00A0234,500000,") VALUE("6'789.250000") TAIL, JSON_FITS},
    {HEAD VALUE("1234,5,") VALUE("6789,25") TAIL, JSON_COMMAS},
    {HEAD VALUE("1,234,") VALUE("6,789") TAIL, JSON_COMMAS},
    {ONE_LINE("1234,050000,6789,250000"), JSON_COMMAS},
    {ONE_LINE("1,234.000000,6,789.250000"), JSON_COMMAS},
    {ONE_LINE("5001234,500000,5006789,250000"), JSON_COMMAS},
    {ONE_LINE("1234.5,6789.25"), JSON_FITS},
};

START_TEST(commas_are_read_right_or_refused)
{
    struct json_sifted sifted = sift(locales[_i].text);
    ck_assert_int_eq(sifted.fit, locales[_i].fit);
    ck_assert(sifted.fit || has_numbers(&sifted, false));
    json_skeleton_free(&sifted.skeleton);
}
END_TEST

SUITE(sieve)
{
    ADD_CASES(tests, a_console_line_can_land_anywhere, stamped);
    ADD_CASES(tests, any_other_line_can_stand_between_two, strays);
    ADD_CASES(tests, it_never_changes_a_value_unsaid, strays);
    ADD_CASES(tests, commas_are_read_right_or_refused, locales);
}
