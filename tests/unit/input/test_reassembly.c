/* Putting one direction of a TCP connection in order. */
#include "fixture.h"
#include "input/pcap/reassembly.h"
#include "suites.h"

#include <string.h>

/* A segment whose sequence number counts from the first byte of data. */
#define DATA(at, text)                                                                             \
    {                                                                                              \
        at, PAYLOAD(text)                                                                          \
    }
#define PAYLOAD(text) .bytes = (const uint8_t *)(text), .size = sizeof(text) - 1
#define SNAPPED(at, text, more)                                                                    \
    {                                                                                              \
        at, PAYLOAD(text), .snapped = (more)                                                       \
    }
#define SYN                                                                                        \
    {                                                                                              \
        UINT32_MAX, .syn = true                                                                    \
    }
#define FIN(at)                                                                                    \
    {                                                                                              \
        at, .fin = true                                                                            \
    }

/* A loss reads like [3 missing]. */
static tld_status note(void *text, struct stretch stretch)
{
    static const char *const words[] = {"missing", "snap", "late", "fragments"};
    if (!stretch.cause)
        return collect(text, stretch.bytes, (size_t)stretch.size);
    for (size_t i = 0; i < COUNT(words); i++)
        if (strstr(stretch.cause, words[i]))
            bytes_printf(text, "[%u %s]", (unsigned)stretch.size, words[i]);
    return TLD_OK;
}

/* In `delivered`, what follows the bar comes only when the stream is finished. */
static const struct {
    struct segment segments[5];
    const char *delivered;
    bool complete;
} scripts[] = {
    {{SYN, DATA(0, "abc"), DATA(3, "def"), FIN(6)}, "abcdef|", true},
    {{SYN, FIN(6), DATA(4, "ef"), DATA(2, "cd"), DATA(0, "ab")}, "abcdef|", true},
    {{DATA(3, "def"), DATA(0, "abc"), SYN}, "abcdef|"},
    {{{UINT32_MAX, PAYLOAD("abc"), .syn = true}, {3, PAYLOAD("d"), .fin = true}}, "abcd|", true},
    /* Retransmissions and overlaps: what was delivered stands. */
    {{SYN, DATA(0, "abc"), SYN, DATA(0, "XYZ"), DATA(3, "d")}, "abcd|"},
    {{SYN, DATA(0, "abc"), DATA(1, "XYde")}, "abcde|"},
    {{SYN, DATA(2, "c"), DATA(3, "def"), DATA(0, "abcd")}, "abcdef|"},
    /* Gaps. */
    {{SYN, DATA(0, "ab"), DATA(5, "fg"), DATA(8, "i")}, "ab|[3 missing]fg[1 missing]i"},
    {{SYN, DATA(2, "cd")}, "|[2 missing]cd"},
    {{SYN, DATA(0, "ab"), FIN(6)}, "ab|[4 missing]"},
    {{DATA(4, "ef"), DATA(2, "cd")}, "|cdef"},
    {{SYN, {0, PAYLOAD("ab"), .fragment = true}, DATA(5, "f")}, "ab|[3 fragments]f"},
    {{SYN, {0, PAYLOAD("ab"), .fragment = true}}, "ab|[0 fragments]"},
    /* What is snapped off is lost only if no other segment has it. */
    {{SYN, SNAPPED(0, "ab", 3), DATA(5, "f")}, "ab|[3 snap]f"},
    {{SYN, SNAPPED(0, "ab", 1)}, "ab|[1 snap]"},
    {{SYN, SNAPPED(0, "ab", 3), DATA(7, "h")}, "ab|[3 snap][2 missing]h"},
    {{SYN, SNAPPED(0, "ab", 3), DATA(5, "f"), FIN(6), DATA(0, "abcde")}, "abcdef|", true},
    {{SYN, SNAPPED(0, "ab", 3), DATA(4, "ef"), DATA(1, "bcd")}, "abcdef|"},
    {{SYN, SNAPPED(0, "ab", 3), DATA(3, "d"), DATA(5, "f")}, "ab|[1 snap]d[1 snap]f"},
    {{SYN, SNAPPED(0, "ab", 3), SNAPPED(2, "cd", 2)}, "abcd|[2 snap]"},
    {{SYN, DATA(3, "de"), SNAPPED(0, "abc", 2)}, "abcde|"},
    {{SNAPPED(0, "ab", 3), DATA(0, "abcde")}, "|abcde"},
};

START_TEST(bytes_come_once_and_in_order_wherever_the_numbers_wrap)
{
    static const uint32_t origins[] = {1000, 0, UINT32_MAX - 2, INT32_MAX - 2};
    for (size_t i = 0; i < COUNT(origins); i++) {
        bytes text = {0};
        struct reassembly stream = {.sink = {note, &text}};
        for (size_t step = 0; step < COUNT(scripts[_i].segments); step++) {
            struct segment segment = scripts[_i].segments[step];
            segment.sequence += origins[i];
            if (segment.size || segment.syn || segment.fin)
                ASSERT_OK(reassembly_add(&stream, &segment));
        }
        ck_assert(reassembly_is_complete(&stream) == scripts[_i].complete);
        bytes_printf(&text, "|");
        ASSERT_OK(reassembly_finish(&stream));
        ck_assert_str_eq(bytes_text(&text), scripts[_i].delivered);
        ck_assert_uint_eq(stream.held_bytes, 0);
        reassembly_free(&stream);
        bytes_free(&text);
    }
}
END_TEST

START_TEST(bytes_from_before_a_guessed_start_are_reported)
{
    bytes text = {0};
    struct reassembly stream = {.sink = {note, &text}};
    ASSERT_OK(reassembly_add(&stream, &(struct segment)DATA(3, "def")));
    ASSERT_OK(reassembly_skip(&stream));
    ASSERT_OK(reassembly_add(&stream, &(struct segment)DATA(0, "abc")));
    ck_assert_str_eq(bytes_text(&text), "def[3 late]");
    reassembly_free(&stream);
    bytes_free(&text);
}
END_TEST

/* One number past the data may be a FIN that was not captured. */
static const struct {
    uint32_t acknowledged;
    const char *delivered;
} tails[] = {{2, "ab"}, {3, "ab"}, {9, "ab[7 missing]"}, {1U << 30, "ab"}};

START_TEST(an_acknowledgement_reveals_a_lost_tail)
{
    bytes text = {0};
    struct reassembly stream = {.sink = {note, &text}};
    ASSERT_OK(reassembly_add(&stream, &(struct segment){UINT32_MAX, PAYLOAD("ab"), .syn = true}));
    reassembly_acknowledge(&stream, tails[_i].acknowledged);
    ASSERT_OK(reassembly_finish(&stream));
    ck_assert_str_eq(bytes_text(&text), tails[_i].delivered);
    reassembly_free(&stream);
    bytes_free(&text);
}
END_TEST

SUITE(reassembly)
{
    ADD_CASES(tests, bytes_come_once_and_in_order_wherever_the_numbers_wrap, scripts);
    tcase_add_test(tests, bytes_from_before_a_guessed_start_are_reported);
    ADD_CASES(tests, an_acknowledgement_reveals_a_lost_tail, tails);
}
