/* Where a series of levels shifts. */
#include "compare/plateaus.h"
#include "fixture.h"
#include "suites.h"

#include <string.h>

static tld_status accept_shift(void *user, struct shift *shift)
{
    (void)user;
    shift->ratio = shift->after - shift->before;
    return TLD_OK;
}

static tld_status describe(void *found, const struct shift *shift)
{
    bytes_printf(found, "%zu:%+g%s ", shift->at, shift->ratio, shift->lasting ? "" : "?");
    return TLD_OK;
}

/* A digit for each level. A shift is its place and its size, with "?" if it has yet to last. */
static const struct {
    const char *levels, *shifts;
} examples[] = {
    {"11111111", ""},
    {"11115555", "4:+4 "},
    {"55551111", "4:-4 "},
    {"111115555511111", "5:+4 10:-4 "},
    {"111144447777", "4:+3 8:+3 "},
    /* One bad night, or two, also at the very start. */
    {"11151111", ""},
    {"111551111", ""},
    {"51111111", ""},
    {"1191111155555555", "8:+4 "},
    {"1111115", "6:+4? "},
    /* It flickers, and happens to stay for a while. */
    {"1515511155515115", ""},
    {"115", ""},
};

START_TEST(only_a_lasting_shift_is_found)
{
    double levels[32];
    const size_t count = strlen(examples[_i].levels);
    bytes found = {0};
    for (size_t i = 0; i < count; i++)
        levels[i] = examples[_i].levels[i] - '0';
    ASSERT_OK(find_shifts(&(struct series){levels, count, 1}, accept_shift, describe, &found));
    ck_assert_str_eq(bytes_text(&found), examples[_i].shifts);
    bytes_free(&found);
}
END_TEST

SUITE(plateaus)
{
    ADD_CASES(tests, only_a_lasting_shift_is_found, examples);
}
