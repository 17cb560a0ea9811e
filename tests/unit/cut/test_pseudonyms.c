/* The names that --anonymize gives. */
#include "suites.h"

#include "cut/pseudonyms.h"

/* Each comes after "conv" and "relu". */
static const struct {
    const char *name;
    const char *pseudonym;
} names[] = {
    {"conv", "anon1"},
    {"conv2", "anon3"},
    {"Conv2D:0:17", "anon3"},
    {"", ""},
    {"<Unnamed>", "<Unnamed>"},
    {"fused-relu-into-conv", "fused-anon2-into-anon1"},
    {"fused--into-", "fused--into-"},
    {"fused-relu-into-folded-pad-into-conv", "fused-anon2-into-folded-anon3-into-anon1"},
    {"[ conv (0) -> relu (12) ]", "[ anon1 (0) -> anon2 (12) ]"},
    {"[  (0) -> fused-relu-into-conv (0) ]", "[  (0) -> fused-anon2-into-anon1 (0) ]"},
    {"convert_fp32_to_fp16-0-conv", "convert_fp32_to_fp16-0-anon1"},
    {"Reshape_for:conv", "Reshape_for:anon1"},
    /* What only begins like a mark is a name. */
    {"fused-secret", "anon3"},
    {"[ conv (secret) -> relu (0) ]", "anon3"},
    {"[ conv (0) -> relu (0) ] secret", "anon3"},
    {"convert_fp32_to_fp16-0secret-conv", "anon3"},
};

START_TEST(replaces_names_and_keeps_marks)
{
    struct pseudonyms pseudonyms = {0};
    ck_assert_str_eq(pseudonym_of(&pseudonyms, "conv"), "anon1");
    ck_assert_str_eq(pseudonym_of(&pseudonyms, "relu"), "anon2");
    ck_assert_str_eq(pseudonym_of(&pseudonyms, names[_i].name), names[_i].pseudonym);
    pseudonyms_free(&pseudonyms);
}
END_TEST

START_TEST(looks_like_no_original)
{
    struct pseudonyms pseudonyms = {0};
    pseudonyms_avoid(&pseudonyms, "canonical");
    pseudonyms_avoid(&pseudonyms, "fused-anon1-into-anon_1");
    ck_assert_str_eq(pseudonym_of(&pseudonyms, "anon1"), "anon__1");
    pseudonyms_free(&pseudonyms);
}
END_TEST

SUITE(pseudonyms)
{
    ADD_CASES(tests, replaces_names_and_keeps_marks, names);
    tcase_add_test(tests, looks_like_no_original);
}
