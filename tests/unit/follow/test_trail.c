/* Which records a trail keeps, in streams small enough to work out by hand. */
#include "fixture.h"
#include "follow/trail.h"
#include "suites.h"

/*
 * The labels are name 100, type 101, layer 102, workload 103, workload_execution 104, child 105,
 * execution_of 106, connection 107, "conv" 108 and "1" 109. Layer 0, named conv, feeds layer 1,
 * whose name is conv too; layer 2 is named "1". Layer 0 has workload 3, with execution 4 and its
 * event 5, of the class with the greatest GUID. Relationships count from 20.
 */
#define CLASS "0xFFFFFFFFFFFFFFFF.8 "
#define LABELS                                                                                     \
    "0 100.8 'name' 0 101.8 'type' 0 102.8 'layer' 0 103.8 'workload' "                            \
    "0 104.8 'workload_execution' 0 105.8 'child' 0 106.8 'execution_of' 0 107.8 'connection' "    \
    "0 108.8 'conv' 0 109.8 '1' "
#define ENTITIES "1 0.8 1 1.8 1 2.8 1 3.8 1 4.8 "

static const char new_stream[] = METADATA NEW_DIRECTORY MESSAGES(
    LABELS ENTITIES "0 110.8 'start_of_life' 2 " CLASS "110.8 4 500.8 42 5.8 "
                    "3 3 20.8 0.8 108.8 100.8  3 3 21.8 0.8 102.8 101.8 "
                    "3 3 22.8 1.8 108.8 100.8  3 3 23.8 1.8 102.8 101.8 "
                    "3 3 24.8 2.8 109.8 100.8  3 0 25.8 0.8 1.8 107.8 "
                    "3 3 26.8 3.8 103.8 101.8  3 0 27.8 0.8 3.8 105.8 "
                    "3 3 28.8 4.8 104.8 101.8  3 0 29.8 3.8 4.8 106.8 "
                    "3 1 30.8 4.8 5.8 " CLASS);

/* A connection 25 from layer 0, and its event 5, with every reference pointing forward. */
static const char old_stream[] = METADATA OLD_DIRECTORY MESSAGES(
    "3 3 27.8 26.8 101.8  3 3 26.8 25.8 107.8  3 0 25.8 0.8 1.8 "
    "3 2 31.8 5.8 " CLASS "3 1 30.8 0.8 5.8  4 500.8 42.8 5.8  2 " CLASS
    "3 3 21.8 20.8 101.8  3 3 20.8 0.8 102.8  3 3 23.8 22.8 101.8  3 3 22.8 1.8 102.8 " LABELS
        ENTITIES);

static const struct {
    const char *stream;
    const char *wanted;
    size_t matches, namesakes;
    const char *kept; /* labels; entities; classes; events; relationships */
} cases[] = {
    {new_stream, "0", 1, 0,
     "100 101 102 103 104 105 106 107 108 110 ;0 3 4 ;-1 ;5 ;20 21 25 26 27 28 29 30 ;"},
    {new_stream, "1", 1, 1, "100 101 102 107 108 ;1 ;;;22 23 25 ;"},
    {new_stream, "name:1", 1, 0, "100 109 ;2 ;;;24 ;"},
    {new_stream, "conv", 2, 0,
     "100 101 102 103 104 105 106 107 108 110 ;0 1 3 4 ;-1 ;5 ;20 21 22 23 25 26 27 28 29 30 ;"},
    {new_stream, "3", 1, 0, "101 103 104 105 106 110 ;3 4 ;-1 ;5 ;26 27 28 29 30 ;"},
    {new_stream, "5", 1, 0, "110 ;;-1 ;5 ;30 ;"},
    {new_stream, "25", 1, 0, "107 ;;;;25 ;"},
    {new_stream, "connection", 1, 0, "107 ;;;;25 ;"},
    {new_stream, "18446744073709551615", 1, 0, "110 ;;-1 ;5 ;30 ;"},
    {new_stream, "18446744073709551616", 0, 0, ";;;;;"},
    {new_stream, "6", 0, 0, ";;;;;"},
    {old_stream, "0", 1, 0, "101 102 107 ;0 ;-1 ;5 ;27 26 25 31 30 21 20 ;"},
    {old_stream, "connection", 1, 0, "101 107 ;;;;27 26 25 ;"},
    {old_stream, "start_of_life", 1, 0, ";;-1 ;5 ;31 30 ;"},
};

static tld_guid guid_at(const tld_model *model, enum tld_record_kind kind, size_t index)
{
    return kind == TLD_RECORD_LABEL         ? tld_model_label(model, index).guid
           : kind == TLD_RECORD_ENTITY      ? tld_model_entity(model, index).guid
           : kind == TLD_RECORD_EVENT_CLASS ? tld_model_event_class(model, index).guid
           : kind == TLD_RECORD_EVENT       ? tld_model_event(model, index).guid
                                            : tld_model_relationship(model, index).guid;
}

START_TEST(a_trail_keeps_what_is_about_its_subject)
{
    tld_parser *parser = tld_parser_new();
    tld_model *model = tld_model_new();
    struct trail *trail = trail_new(cases[_i].wanted);
    ASSERT_OK(tld_model_attach(model, parser, TRAIL_RECORDS));
    ASSERT_OK(trail_attach(trail, parser));
    consume(parser, assemble(cases[_i].stream, false));
    ASSERT_OK(trail_finish(trail, model));

    bytes kept = {0};
    for (unsigned kind = TLD_RECORD_LABEL; kind <= TLD_RECORD_RELATIONSHIP; kind <<= 1) {
        for (size_t i = 0; i < tld_model_count(model, kind); i++)
            if (trail_keeps_record(trail, kind, i))
                bytes_printf(&kept, "%lld ", (long long)guid_at(model, kind, i));
        bytes_printf(&kept, ";");
    }
    ck_assert_str_eq(bytes_text(&kept), cases[_i].kept);
    ck_assert_uint_eq(trail_outcome(trail)->matches, cases[_i].matches);
    ck_assert_uint_eq(trail_outcome(trail)->namesakes, cases[_i].namesakes);
    bytes_free(&kept);
    trail_free(trail);
    tld_model_free(model);
}
END_TEST

SUITE(trail)
{
    ADD_CASES(tests, a_trail_keeps_what_is_about_its_subject, cases);
}
