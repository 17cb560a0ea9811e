/* Long names in a narrow column. */
#include "fixture.h"
#include "suites.h"
#include "table/display.h"
#include "table/short_forms.h"

#include <stdio.h>

enum {
    NAMES = 64,
    NAME_SIZE = 400
};

/* Name `number` has one of two words at each of six places, with the same filler between. */
static const struct {
    const char *words[2];
    const char *filler;
    size_t width;
} families[] = {
    {{"expand", "project"}, "/BatchNorm/FusedBatchNormV3;", 56},
    {{"1", "2"}, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", 20},
    {{"", "x"}, "-=-=-=-=-=-=-=-=-=-=", 20},
    {{"层", "屃"}, "卷积卷积卷积卷积", 21},
    {{"\x1b", "\xff"}, "\t\t\t\t\t\t\t\t", 20},
    {{"é", "e\xcc\x81"}, "0123456789", 6},
};

START_TEST(they_fit_and_stay_distinct)
{
    static char names[NAMES][NAME_SIZE];
    static char shown[NAMES][TLD_DISPLAY_SIZE];
    tld_short_forms forms = {0};
    for (size_t i = 0; i < NAMES; i++) {
        size_t used = 0;
        for (unsigned place = 0; place < 6; place++)
            used += (size_t)snprintf(names[i] + used, NAME_SIZE - used, "%s%s", families[_i].filler,
                                     families[_i].words[i >> place & 1]);
        ASSERT_OK(tld_short_forms_add(&forms, names[i]));
        ASSERT_OK(tld_short_forms_add(&forms, names[i / 2]));
    }
    ASSERT_OK(tld_short_forms_make(&forms, families[_i].width));
    for (size_t i = 0; i < NAMES; i++) {
        const tld_display display = tld_display_text(shown[i], tld_short_form_of(&forms, names[i]),
                                                     families[_i].width, false);
        *display.end = '\0';
        ck_assert_msg(!display.is_cut, "%s was too wide", shown[i]);
        for (size_t j = 0; j < i; j++)
            ck_assert_str_ne(shown[i], shown[j]);
    }
    tld_short_forms_free(&forms);
}
END_TEST

static const struct {
    const char *texts[2], *forms[2];
} pairs[] = {
    {{"the/model/block_1/of/many/Conv2D", "the/model/block_2/of/many/Conv2D"},
     {"the/…ck_1/of…", "the/…ck_2/of…"}},
    /* These differ at an end, so the printer need only take out their middles. */
    {{"the/model/block/Conv2D", "the/model/block/Relu6"},
     {"the/model/block/Conv2D", "the/model/block/Relu6"}},
};

START_TEST(the_place_where_they_part_is_kept)
{
    tld_short_forms forms = {0};
    ASSERT_OK(tld_short_forms_add(&forms, pairs[_i].texts[0]));
    ASSERT_OK(tld_short_forms_add(&forms, pairs[_i].texts[1]));
    ASSERT_OK(tld_short_forms_make(&forms, 13));
    ck_assert_str_eq(tld_short_form_of(&forms, pairs[_i].texts[0]), pairs[_i].forms[0]);
    ck_assert_str_eq(tld_short_form_of(&forms, pairs[_i].texts[1]), pairs[_i].forms[1]);
    tld_short_forms_free(&forms);
}
END_TEST

SUITE(short_forms)
{
    ADD_CASES(tests, they_fit_and_stay_distinct, families);
    ADD_CASES(tests, the_place_where_they_part_is_kept, pairs);
}
