/* Pairing the networks and layers of two profiles, and listing what changed. */
#include "compare/changes.h"
#include "fixture.h"
#include "suites.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/*
 * Each word is a network, and each letter a layer that feeds the next unless a comma parts them.
 * A capital is the same layer on CpuAcc, not CpuRef.
 */
static tld_profile *build(const char *text)
{
    tld_profile *profile = tld_profile_new();
    tld_id network = TLD_NONE, previous = TLD_NONE;
    for (; *text; text++) {
        tld_id layer = TLD_NONE;
        if (network == TLD_NONE || *text == ' ')
            ASSERT_OK(tld_profile_add_network(profile, &network));
        if (isalpha(*text))
            ASSERT_OK(tld_profile_add_layer(profile, network, (char[]){(char)tolower(*text), 0},
                                            isupper(*text) ? "CpuAcc" : "CpuRef", &layer));
        if (previous != TLD_NONE && layer != TLD_NONE)
            ASSERT_OK(tld_profile_connect(profile, previous, layer));
        previous = layer;
    }
    ASSERT_OK(tld_profile_finish(profile, 0));
    return profile;
}

static tld_status note(void *changes, const struct change *change)
{
    bytes_printf(changes, "%s %u: %s\n", change->kind, (unsigned)change->network, change->message);
    return TLD_OK;
}

static const struct {
    const char *base, *newer;
    const char *partners; /* for each new layer, the id of the base's, or - */
    const char *changes;
} pairs[] = {
    {"abc", "abc", "012", ""},
    {"aaa", "aaa", "012", ""},
    {"ab cd", "cd ab", "2301", ""},
    {"ab Ab", "Ab ab", "2301", ""},
    {"ab", "abc", "01-", "added 1: layer c was added, after b\n"},
    {"abc", "bc", "12", "removed 1: layer a was removed, feeding b\n"},
    {"abc", "aBc", "012", "backend 1: layer b moved from backend CpuRef to CpuAcc\n"},
    {"abc", "ab,c", "012", "connection 1: layer b no longer feeds c\n"},
    {"ac", "abc", "0-1",
     "added 1: layer b was added, after a, feeding c\nconnection 1: layer a no longer feeds c\n"},
    {"a,bc", "abc", "012", "connection 1: layer a now feeds b\n"},
    {"axbx", "xaxbx", "-0123", "added 1: layer x #1 was added, feeding a\n"},
    {"abc def", "defg abc", "345-012", "added 1: layer g was added, after f\n"},
    {"ab", "ab xyz", "01---", "added 2: a network of 3 layers such as y was added\n"},
    {"x ab", "ab", "12", "removed 1: a network of 1 layer such as x was removed\n"},
};

START_TEST(layers_pair_by_name_and_place)
{
    tld_profile *base = build(pairs[_i].base), *newer = build(pairs[_i].newer);
    struct match match;
    bytes partners = {0}, changes = {0};
    ASSERT_OK(match_profiles(&match, base, newer));
    for (tld_id id = 0; id < newer->layers.count; id++) {
        const tld_id partner = match.layers[SIDE_NEW][id];
        ck_assert(partner == TLD_NONE || match.layers[SIDE_BASE][partner] == id);
        bytes_printf(&partners, "%c", partner == TLD_NONE ? '-' : '0' + (int)partner);
    }
    ASSERT_OK(list_changes(&match, note, &changes));
    ck_assert_str_eq(bytes_text(&partners), pairs[_i].partners);
    ck_assert_str_eq(bytes_text(&changes), pairs[_i].changes);
    bytes_free(&partners);
    bytes_free(&changes);
    match_free(&match);
    tld_profile_free(base);
    tld_profile_free(newer);
}
END_TEST

/*
 * A chain of layers, whose names are parted by spaces. "NAME=OPERATOR" gives an operator, and makes
 * it a JSON profile, with no connections; there, a name that starts with ? is withheld.
 */
static tld_profile *chain(const char *text)
{
    tld_profile *profile = tld_profile_new();
    char *words = strdup(text), *rest = words;
    tld_id network, layer, previous = TLD_NONE;
    ASSERT_OK(tld_profile_add_network(profile, &network));
    for (char *op_type; (op_type = strsep(&rest, " ")); previous = layer) {
        const char *name = strsep(&op_type, "=");
        ASSERT_OK(tld_profile_add_layer(profile, network, name + (*name == '?'), "CpuRef", &layer));
        if (*name == '?')
            ASSERT_OK(
                tld_set_workload(profile, layer, (tld_workload){.naming = TLD_NAME_WITHHELD}));
        if (op_type)
            ASSERT_OK(tld_set_operator(profile, layer, op_type));
        else if (previous != TLD_NONE)
            ASSERT_OK(tld_profile_connect(profile, previous, layer));
    }
    free(words);
    ASSERT_OK(tld_profile_finish(profile, 0));
    return profile;
}

static const struct {
    const char *base, *newer;
    const char *partners; /* for each of the base's layers: the id of its partner; - for none; */
                          /* or a letter, from a for id 0, for the layer that it is fused into */
    const char *changes;
} edits[] = {
    {"in conv relu out", "in fused-relu-into-conv out", "01b2", ""},
    {"in pad conv relu out", "in fused-relu-into-folded-pad-into-conv out", "0c1c2", ""},
    {"in conv bn relu out", "in fused-relu-into-fused-bn-into-conv out", "01bb2", ""},
    {"in pad fused-relu-into-conv out", "in folded-pad-into-conv relu out", "0c13", ""},
    {"in conv fused-relu-into-bn out", "in fused-relu-into-fused-bn-into-conv out", "01b2", ""},
    {"in conv fused-relu-into-bn out", "in fused-bn-into-conv out", "01b2",
     "removed 1: layer relu was removed, as part of fused-relu-into-bn\n"},
    {"in c a-into-b out", "in fused-a-into-b-into-c out", "01b2", ""},
    {"in b-into-c a out", "in fused-a-into-b-into-c out", "01b2", ""},
    {"in c r c r out", "in c r fused-r-into-c out", "0123d4", ""},
    {"in <Unnamed> <Unnamed> <Unnamed> out", "in <Unnamed> fused--into- out", "012c3", ""},
    {"in conv out", "in fused-relu-into-conv out", "012",
     "added 1: layer relu was added, as part of fused-relu-into-conv\n"},
    {"in fused-r-into-a b", "in a fused-r-into-b", "012",
     "removed 1: layer r was removed, as part of fused-r-into-a\n"
     "added 1: layer r was added, as part of fused-r-into-b\n"},
    {"in conv pool relu", "in fused-relu-into-conv pool", "012b",
     "connection 1: layer pool no longer feeds fused-relu-into-conv\n"},
    {"a b", "a c", "0-",
     "removed 1: layer b was removed, after a\nadded 1: layer c was added, after a\n"},

    {"Conv2D:0:0 Add:0:1 Conv2D:0:2", "Pad:0:0 Abs:0:1 Conv2D:0:2 Add:0:3 Conv2D:0:4", "234",
     "added 1: layer Pad:0:0 was added, feeding Abs:0:1\n"
     "added 1: layer Abs:0:1 was added, after Pad:0:0, feeding Conv2D:0:2\n"},
    {"Pad:0:0 Conv2D:0:1 Activation:RELU:0:1", "fused-Activation:RELU:0:0-into-Conv2D:0:0 out",
     "-0b",
     "removed 1: layer Pad:0:0 was removed, feeding Conv2D:0:1\n"
     "added 1: layer out was added, after fused-Activation:RELU:0:0-into-Conv2D:0:0\n"},
    {"Abs:0:0 Conv2D:0:1 Add:0:2", "Conv2D:0:0 Add:0:1 Abs:0:2", "-01",
     "removed 1: layer Abs:0:0 was removed, feeding Conv2D:0:1\n"
     "added 1: layer Abs:0:2 was added, after Add:0:1\n"},
    {"Conv2D:0:0 Activation:RELU:0:0", "Conv2D:0:0 Conv2D:0:0:RELU", "01", ""},

    {"?Addition=Addition", "?ElementwiseBinary=ElementwiseBinary", "0", ""},
    {"?Addition=Addition", "?Division=Division", "-",
     "removed 1: layer Addition was removed\nadded 1: layer Division was added\n"},
    {"?Pad=Pad ?Mean=Mean", "p=Pad m=Mean", "01", ""},
    {"?Mean=Mean ?Activation=Activation", "fused-r-into-m=Mean", "0a", ""},
    {"?Mean=Mean ?Activation=Activation", "fused-r-into-m=Mean s=Activation", "01", ""},
    {"a b c", "a=Pad b=Mean c=Softmax", "012", ""},
    {"a=Mean", "w=Constant b=Constant a=Mean", "2",
     "added 1: 2 constants were added, such as w; later releases of Arm NN make layers of "
     "weights\n"},
};

static tld_status count_change(void *count, const struct change *change)
{
    (void)change;
    ++*(size_t *)count;
    return TLD_OK;
}

START_TEST(layers_pair_across_fusion_numbering_and_spelling)
{
    tld_profile *base = chain(edits[_i].base), *newer = chain(edits[_i].newer);
    struct match match, back;
    bytes partners = {0}, changes = {0};
    ASSERT_OK(match_profiles(&match, base, newer));
    ASSERT_OK(match_profiles(&back, newer, base));
    for (tld_id id = 0; id < base->layers.count; id++) {
        const tld_id partner = match.layers[SIDE_BASE][id], host = match.fused_into[SIDE_BASE][id];
        ck_assert(partner == back.layers[SIDE_NEW][id] && host == back.fused_into[SIDE_NEW][id]);
        bytes_printf(&partners, "%c",
                     host != TLD_NONE      ? 'a' + (int)host
                     : partner == TLD_NONE ? '-'
                                           : '0' + (int)partner);
    }
    ASSERT_OK(list_changes(&match, note, &changes));
    ck_assert_str_eq(bytes_text(&partners), edits[_i].partners);
    ck_assert_str_eq(bytes_text(&changes), edits[_i].changes);
    size_t differences = 0;
    ASSERT_OK(list_differences(&match, count_change, &differences));
    ck_assert_uint_gt(differences, 0);
    bytes_free(&partners);
    bytes_free(&changes);
    match_free(&match);
    match_free(&back);
    tld_profile_free(base);
    tld_profile_free(newer);
}
END_TEST

/* Numbered layers, with one more before each `period` of them unless that is 0. */
static tld_profile *long_chain(unsigned count, unsigned period)
{
    static const char *const words[] = {"Conv2D", "Activation:RELU", "Add"};
    bytes text = {0};
    bytes_printf(&text, "input");
    for (unsigned i = 0, position = 0; i < count; i++) {
        if (period && i % period == 0)
            bytes_printf(&text, " Pad:0:%u", position++);
        bytes_printf(&text, " %s:0:%u", words[i % 3], position++);
    }
    tld_profile *profile = chain(bytes_text(&text));
    bytes_free(&text);
    return profile;
}

START_TEST(a_network_too_long_to_align_whole_still_pairs)
{
    tld_profile *base = long_chain(6000, 0), *newer = long_chain(6000, 1000);
    struct match match;
    ASSERT_OK(match_profiles(&match, base, newer));
    for (tld_id id = 1; id <= 6000; id++)
        ck_assert_uint_eq(match.layers[SIDE_BASE][id], id + (id - 1) / 1000 + 1);
    match_free(&match);
    tld_profile_free(base);
    tld_profile_free(newer);
}
END_TEST

#define TEN(text) text text text text text text text text text text

static const struct {
    const char *name, *message;
} long_names[] = {
    {TEN("0123456789ab"), "added 1: layer " TEN("0123456789ab") " was added\n"},
    {"first/" TEN("0123456789ab") "/last",
     "added 1: layer first/0123456789ab0123456789ab0123456789ab0123456789ab0123…"
     "789ab0123456789ab0123456789ab0123456789ab0123456789ab/last was added\n"},
    {TEN("あいうえお"),
     "added 1: layer あいうえおあいうえおあいうえおあいうえ…いうえおあいうえおあいうえおあいうえお "
     "was added\n"},
};

START_TEST(a_long_name_keeps_both_ends_and_whole_characters)
{
    tld_profile *base = build("a"), *newer = tld_profile_new();
    tld_id network, layer;
    ASSERT_OK(tld_profile_add_network(newer, &network));
    ASSERT_OK(tld_profile_add_layer(newer, network, "a", "CpuRef", &layer));
    ASSERT_OK(tld_profile_add_layer(newer, network, long_names[_i].name, "CpuRef", &layer));
    ASSERT_OK(tld_profile_finish(newer, 0));
    struct match match;
    bytes changes = {0};
    ASSERT_OK(match_profiles(&match, base, newer));
    ASSERT_OK(list_changes(&match, note, &changes));
    ck_assert_str_eq(bytes_text(&changes), long_names[_i].message);
    bytes_free(&changes);
    match_free(&match);
    tld_profile_free(base);
    tld_profile_free(newer);
}
END_TEST

START_TEST(an_unknown_backend_is_no_change)
{
    const tld_layer unknown = {0}, known = {.backend = "CpuRef"};
    ck_assert(!backend_changed(&unknown, &known));
    ck_assert(!backend_changed(&known, &unknown));
}
END_TEST

SUITE(match)
{
    ADD_CASES(tests, layers_pair_by_name_and_place, pairs);
    ADD_CASES(tests, layers_pair_across_fusion_numbering_and_spelling, edits);
    tcase_add_test(tests, a_network_too_long_to_align_whole_still_pairs);
    ADD_CASES(tests, a_long_name_keeps_both_ends_and_whole_characters, long_names);
    tcase_add_test(tests, an_unknown_backend_is_no_change);
}
