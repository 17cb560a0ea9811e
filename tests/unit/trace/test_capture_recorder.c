/* The labels of a recorded capture, read back by the parser. */
#include "record/scratch.h"
#include "suites.h"

#include <stdio.h>
#include <string.h>
#include <tldecode/trace.h>

static tld_recorder recorder;
static uint64_t regions;
static bytes recorded; /* the regions' labels, a line each */

static void set_up(void)
{
    enter_scratch();
    regions = 0;
    ASSERT_OK(tld_capture_recorder(&recorder, "run.bin"));
}

static void mark(const char *label)
{
    const tld_trace_event begin = {TLD_BEGIN, label, .region = ++regions};
    ASSERT_OK(recorder.event(recorder.user, &begin));
    bytes_printf(&recorded, "%s\n", label);
}

static tld_model *read_model(void)
{
    bytes stream = {0};
    char block[4096];
    FILE *file = fopen("run.bin", "rb");
    ck_assert_ptr_nonnull(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        bytes_add(&stream, block, size);
    (void)fclose(file);
    tld_parser *parser = tld_parser_new();
    tld_model *model = tld_model_new();
    ASSERT_OK(tld_model_attach(model, parser, TLD_RECORD_ALL));
    consume(parser, stream);
    return model;
}

/* The text of the latest declaration, which a clash of GUIDs would change. */
static const char *text_of(const tld_model *model, tld_guid guid)
{
    for (size_t i = tld_model_count(model, TLD_RECORD_LABEL); i-- > 0;)
        if (tld_model_label(model, i).guid == guid)
            return tld_model_label(model, i).value;
    return "undeclared";
}

static void assert_names_are_read_back(void)
{
    bytes names = {0};
    ASSERT_OK(recorder.close(recorder.user));
    tld_model *model = read_model();
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_RELATIONSHIP); i++) {
        const tld_relationship relationship = tld_model_relationship(model, i);
        if (relationship.type == TLD_RELATIONSHIP_LABEL)
            bytes_printf(&names, "%s\n", text_of(model, relationship.tail));
    }
    assert_same_bytes("the names", &names, &recorded);
    tld_model_free(model);
    bytes_free(&names);
    bytes_free(&recorded);
}

static size_t declarations_of(const char *text)
{
    size_t count = 0;
    tld_model *model = read_model();
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_LABEL); i++)
        count += strcmp(tld_model_label(model, i).value, text) == 0;
    tld_model_free(model);
    return count;
}

/* More than the recorder remembers, and of lengths on both sides of what it can. */
START_TEST(many_labels_are_kept_apart)
{
    for (int i = 0; i < 1200; i++) {
        char label[256];
        (void)snprintf(label, sizeof label, "%0*d", 4 + i % 150, i % 600);
        mark(label);
        mark(label);
    }
    assert_names_are_read_back();
}
END_TEST

/* The first two share a place in the cache, and the last is the text of an unused one. */
START_TEST(labels_that_take_turns_are_each_declared_once)
{
    static const char *const labels[] = {"ab", "bA", ""};
    for (size_t i = 0; i < 3 * COUNT(labels); i++)
        mark(labels[i % COUNT(labels)]);
    assert_names_are_read_back();
    for (size_t i = 0; i < COUNT(labels); i++)
        ck_assert_uint_eq(declarations_of(labels[i]), 1);
}
END_TEST

START_TEST(only_a_close_marks_the_end)
{
    ASSERT_OK(recorder.flush(recorder.user));
    ck_assert_uint_eq(declarations_of("tldecode.end"), 0);
    ASSERT_OK(recorder.close(recorder.user));
    ck_assert_uint_eq(declarations_of("tldecode.end"), 1);
}
END_TEST

SUITE(capture_recorder)
{
    tcase_add_checked_fixture(tests, set_up, leave_scratch);
    tcase_add_test(tests, many_labels_are_kept_apart);
    tcase_add_test(tests, labels_that_take_turns_are_each_declared_once);
    tcase_add_test(tests, only_a_close_marks_the_end);
}
