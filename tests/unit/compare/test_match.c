/* Pairing the networks and layers of two profiles, and listing what changed. */
#include "compare/match.h"
#include "fixture.h"
#include "suites.h"

#include <ctype.h>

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
    {"a,b", "ab", "01", "connection 1: layer a now feeds b\n"},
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
    tcase_add_test(tests, an_unknown_backend_is_no_change);
}
