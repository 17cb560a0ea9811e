#include "fixture.h"
#include "suites.h"

static tld_names *learn(bytes stream)
{
    tld_names *names = tld_names_new();
    tld_parser *parser = tld_parser_new();

    ASSERT_OK(tld_names_attach(names, parser));
    consume(parser, stream);
    return names;
}

/* The GUIDs come from each capture's .records.tsv. */
static const struct {
    const char *capture;
    tld_guid input, network, inference, start;
} tiny[] = {
    {"armnn-20.02/tiny", 1, 7, 49, 53},
    {"armnn-20.05/tiny", 0, 6, 48, 52},
    {"armnn-20.08/tiny", 0, 6, 34, 37},
    {"armnn-21.08/tiny", 0, 6, 34, 37},
};

START_TEST(names_every_release_alike)
{
    tld_names *names = learn(read_capture(tiny[_i].capture, ".bin"));
    tld_guid owner = 0;

    ck_assert_pstr_eq(tld_names_name(names, tiny[_i].input), "input");
    ck_assert_pstr_eq(tld_names_describe(names, tiny[_i].input + 1), "relu");
    ck_assert_pstr_eq(tld_names_type(names, tiny[_i].input), "layer");
    ck_assert_pstr_eq(tld_names_name(names, tiny[_i].network), NULL);
    ck_assert_pstr_eq(tld_names_describe(names, tiny[_i].network), "network");
    ck_assert_pstr_eq(tld_names_type(names, tiny[_i].inference), "inference");
    ck_assert_pstr_eq(tld_names_class(names, tiny[_i].start), "start_of_life");
    ck_assert_pstr_eq(tld_names_describe(names, tiny[_i].start), "start_of_life");
    ck_assert_pstr_eq(tld_names_name(names, UINT64_C(10812061579584851344)), "end_of_life");
    ck_assert(tld_names_entity(names, tiny[_i].start, &owner));
    ck_assert_uint_eq(owner, tiny[_i].inference);

    ck_assert_pstr_eq(tld_names_describe(names, 1000000), NULL);
    ck_assert(!tld_names_entity(names, 1, &owner));
    tld_names_free(names);
}
END_TEST

/*
 * In each graph entity 0 is a layer, and event 6 is its end. The labels' GUIDs are those of no C++
 * library, so only their text can identify them.
 */
#define NAME "0x8000000000000001.8 "
#define TYPE "0x8000000000000002.8 "
#define LAYER "0x8000000000000003.8 "
#define CONV "0x8000000000000004.8 "
#define END_TEXT "0x8000000000000005.8 "
#define START "0x8000000000000006.8 "
#define END "0x8000000000000007.8 "
#define LABELS "0 " NAME "'name' 0 " TYPE "'type' 0 " LAYER "'layer' 0 " CONV "'conv1' 1 0.8 "

#define NEW_TERMS LABELS "0 " END_TEXT "'end_of_life' 2 " END END_TEXT "4 500.8 42 6.8 "
#define NEW_LINKS(name) "3 3 1.8 0.8 " name NAME "3 3 2.8 0.8 " LAYER TYPE "3 1 3.8 0.8 6.8 " END
#define NEW(messages) METADATA NEW_DIRECTORY MESSAGES(messages)

#define OLD_TERMS LABELS "2 " START "2 " END "4 500.8 42.8 6.8 "
#define OLD_VALUES(name) "3 3 1.8 0.8 " name "3 3 2.8 0.8 " LAYER "3 1 3.8 0.8 6.8 "
#define OLD_KEYS "3 3 4.8 1.8 " NAME "3 3 5.8 2.8 " TYPE "3 2 7.8 6.8 " END
#define OLD(messages) METADATA OLD_DIRECTORY MESSAGES(messages)

static const struct {
    const char *fields;
    const char *name;
} graphs[] = {
    {NEW(NEW_TERMS NEW_LINKS(CONV)), "conv1"},
    {NEW(NEW_LINKS(CONV) NEW_TERMS), "conv1"},
    {NEW(NEW_TERMS NEW_LINKS(NAME)), "name"},
    {NEW(NEW_TERMS NEW_LINKS(TYPE)), "type"},
    {OLD(OLD_TERMS OLD_VALUES(CONV) OLD_KEYS), "conv1"},
    {OLD(OLD_VALUES(CONV) OLD_KEYS OLD_TERMS), "conv1"},
    {OLD(OLD_KEYS OLD_VALUES(CONV) OLD_TERMS), "conv1"},
    {OLD(OLD_TERMS OLD_VALUES(NAME) OLD_KEYS), "name"},
    {OLD(OLD_TERMS OLD_VALUES(TYPE) OLD_KEYS), "type"},
    {OLD(OLD_TERMS OLD_KEYS OLD_VALUES(TYPE)), "type"},
};

START_TEST(resolves_a_graph_in_any_order)
{
    tld_names *names = learn(assemble(graphs[_i].fields, false));
    tld_guid owner = 99;

    ck_assert_pstr_eq(tld_names_name(names, 0), graphs[_i].name);
    ck_assert_pstr_eq(tld_names_type(names, 0), "layer");
    ck_assert_pstr_eq(tld_names_class(names, 6), "end_of_life");
    ck_assert(tld_names_entity(names, 6, &owner));
    ck_assert_uint_eq(owner, 0);
    tld_names_free(names);
}
END_TEST

SUITE(names)
{
    ADD_CASES(tests, names_every_release_alike, tiny);
    ADD_CASES(tests, resolves_a_graph_in_any_order, graphs);
}
