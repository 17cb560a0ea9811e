/* Outlines, against the format that tldecode-outline(5) defines. */
#include "fixture.h"
#include "outline/outline.h"
#include "suites.h"

#include <stdlib.h>

#define HEADER "tldecode outline 1\n"
#define NETWORK "\nnetwork\n"

static tld_profile *parse(const char *text)
{
    tld_profile *profile = tld_profile_new();
    struct error error;
    ASSERT_OK(read_outline("f", text, profile, &error));
    return profile;
}

/* Frees the profile. */
static void assert_outline(tld_profile *profile, const char *expected)
{
    static tld_writer out;
    bytes text = {0};
    tld_writer_init(&out, collect, &text);
    ASSERT_OK(write_outline(&out, profile));
    ASSERT_OK(tld_writer_flush(&out));
    ck_assert_str_eq(bytes_text(&text), expected);
    bytes_free(&text);
    tld_profile_free(profile);
}

static const char branching[] = HEADER NETWORK "  1 \"input\"\n"
                                               "  2 \"conv\" on \"CpuAcc\" from 1\n"
                                               "  3 \"add\" on \"CpuRef\" from 1 2\n";

START_TEST(an_outline_has_layers_and_connections_but_no_regions)
{
    tld_profile *profile = tld_profile_new();
    tld_id network, group, input, conv, add, region;
    ASSERT_OK(tld_profile_add_region_group(profile, &group));
    ASSERT_OK(tld_profile_add_region(profile, group, TLD_NONE, "frame", &region));
    ASSERT_OK(tld_profile_add_network(profile, &network));
    ASSERT_OK(tld_profile_add_layer(profile, network, "input", NULL, &input));
    ASSERT_OK(tld_profile_add_region(profile, network, input, "copy", &region));
    ASSERT_OK(tld_profile_add_layer(profile, network, "conv", "CpuAcc", &conv));
    ASSERT_OK(tld_profile_add_layer(profile, network, "add", "CpuRef", &add));
    ASSERT_OK(tld_profile_connect(profile, conv, add));
    ASSERT_OK(tld_profile_connect(profile, input, add));
    ASSERT_OK(tld_profile_connect(profile, input, conv));
    ASSERT_OK(tld_profile_finish(profile, 0));
    assert_outline(profile, branching);
}
END_TEST

static const struct {
    const char *read, *written;
} round_trips[] = {
    {branching, branching},
    {HEADER, HEADER},
    {"\n# ours\ntldecode outline 1 # \"\r\nnetwork\r\t70 \"input\"\n\n"
     "8\t\"conv\"  on \"CpuAcc\" from 70 \n4294967295 \"add\" on \"CpuRef\" from 8 70 8",
     branching},
    {HEADER "network\n1 \"b\"\nnetwork\n1 \"a\"\n",
     HEADER NETWORK "  1 \"a\"\n" NETWORK "  1 \"b\"\n"},
    {HEADER "network\n1 \"\\x4A\\x4b\"", HEADER NETWORK "  1 \"JK\"\n"},
};

START_TEST(what_is_read_is_written_in_one_form)
{
    assert_outline(parse(round_trips[_i].read), round_trips[_i].written);
}
END_TEST

static const struct {
    const char *name, *quoted;
} names[] = {
    {"", ""},
    {" a # b from 1 ", " a # b from 1 "},
    {"\"\\", "\\\"\\\\"},
    {"\t\n\r", "\\t\\n\\r"},
    {"\x1b[0m\x7f", "\\x1b[0m\\x7f"},
    {"größe 層", "größe 層"},
    {"\xff\xc3", "\\xff\\xc3"},
    {"\xe2\x80\xa8", "\\xe2\\x80\\xa8"}, /* the line separator */
};

START_TEST(any_name_survives)
{
    bytes text = {0};
    bytes_printf(&text, HEADER NETWORK "  1 \"%s\" on \"%s\"\n", names[_i].quoted,
                 names[_i].quoted);
    tld_profile *profile = parse(bytes_text(&text));
    ck_assert_str_eq(tld_profile_layer(profile, 0)->name, names[_i].name);
    assert_outline(profile, bytes_text(&text));
    bytes_free(&text);
}
END_TEST

static const struct {
    const char *text;
    size_t line;
    const char *cause;
} refusals[] = {
    {"", 1, "empty"},
    {"\n\ndigraph {}", 3, "not an outline"},
    {"tldecode outline 0", 1, "not an outline"},
    {"tldecode outline 2", 1, "newer version"},
    {"tldecode outline 1 2", 1, "unexpected text"},
    {HEADER "1 \"a\"", 2, "before any 'network'"},
    {HEADER "\r\n\r<<<<<<< HEAD", 4, "merge conflict"},
    {HEADER "network\nlayer", 3, "a layer's number"},
    {HEADER "network\n0 \"a\"", 3, "a layer's number"},
    {HEADER "network\n4294967297 \"a\"", 3, "a layer's number"},
    {HEADER "network\n1 \"a\"\n1 \"b\"", 4, "same number"},
    {HEADER "network\n1 a", 3, "double quotes"},
    {HEADER "network\n1 \"a\" on", 3, "double quotes"},
    {HEADER "network\n1 \"a\n\"", 3, "closing quote"},
    {HEADER "network\n1 \"\\q\"", 3, "bad escape"},
    {HEADER "network\n1 \"\\x0\"", 3, "bad escape"},
    {HEADER "network\n1 \"\\x00\"", 3, "bad escape"},
    {HEADER "network\n1 \"\\", 3, "bad escape"},
    {HEADER "network\n1 \"a\" from", 3, "after 'from'"},
    {HEADER "network\n1 \"a\" to 2", 3, "unexpected text"},
    {HEADER "network\n1 \"a\" from 2\nnetwork\n2 \"b\"", 3, "no layer of this network"},
};

START_TEST(a_refusal_gives_its_line_and_cause)
{
    tld_profile *profile = tld_profile_new();
    struct error error;
    const char *text = refusals[_i].text;
    ck_assert_int_eq(read_outline("f", text, profile, &error), E_REFUSED);
    ck_assert_uint_eq(strtoul(error.message + strlen("f:"), NULL, 10), refusals[_i].line);
    ck_assert_msg(strstr(error.message, refusals[_i].cause), "the cause is: %s", error.message);
    tld_profile_free(profile);
}
END_TEST

SUITE(outline)
{
    tcase_add_test(tests, an_outline_has_layers_and_connections_but_no_regions);
    ADD_CASES(tests, what_is_read_is_written_in_one_form, round_trips);
    ADD_CASES(tests, any_name_survives, names);
    ADD_CASES(tests, a_refusal_gives_its_line_and_cause, refusals);
}
