/* The fields of each kind of packet, in both byte orders. */
#include "export/dump_fields.h"
#include "fixture.h"
#include "suites.h"

#include <stdlib.h>

static const struct {
    const char *packet;
    const char *little; /* each field as NAME=VALUE/SIZE */
    const char *big;    /* if it differs, as where a word is two fields */
} cases[] = {
    {"0x00010000 { }", "word=65536/4 length=0/4 "},
    {"0x00040000 { 10000 3.2 }", "word=262144/4 length=6/4 period_us=10000/4 uid=3/2 "},
    {"0x00040000 { }", "word=262144/4 length=0/4 "},
    {"0x00050000 { 9.8 3.2 }", "word=327680/4 length=10/4 object=9/8 uid=3/2 "},
    {"0x0C080000 { 500.8 9.8 3.2 42 }",
     "word=201850880/4 length=22/4 timestamp=500/8 object=9/8 uid=3/2 value=42/4 "},
    {"0x04010000 0x01000004 17", "word=67174400/4 length=4/3 has_sequence=1/1 sequence=17/4 ",
     "word=67174400/4 has_sequence=1/1 length=4/3 sequence=17/4 "},
    {"0x08000000 { 1 2 }", "word=134217728/4 length=8/4 payload/8 "},
    {SHORT_DIRECTORY("4.1 8.1 4.1 1 7 'a' 'b' 'p' 'guid'"),
     "word=67108864/4 length=43/4 stream_version=4/1 pointer_bytes=8/1 thread_id_bytes=4/1 "
     "count=1/4 decl_id=7/4 length=2/4 decl_name=a/4 length=2/4 ui_name=b/4 length=2/4 "
     "arg_types=p/4 length=5/4 arg_names=guid/4 "},
    /* Two offsets lead to one string, and nothing leads to the last word. */
    {"0 { 0x45495434 1 4096 77 40 40 0 0 0 0 <abc> 5 }",
     "word=0/4 length=48/4 magic=1162433588/4 version=1/4 max_packet=4096/4 pid=77/4 "
     "info_offset=40/4 hardware_offset=40/4 software_offset=0/4 process_offset=0/4 "
     "versions_offset=0/4 reserved=0/4 hardware=abc/4 unused/4 "},
    {"0x00020000 { 0x10000 24 0 28 0 28 4 0x70002 8 'gpu' }",
     "word=131072/4 length=44/4 reserved=0/2 devices=1/2 devices_offset=24/4 reserved=0/2 "
     "counter_sets=0/2 counter_sets_offset=28/4 reserved=0/2 categories=0/2 "
     "categories_offset=28/4 record_offset=4/4 cores=2/2 uid=7/2 name_offset=8/4 length=4/4 "
     "name=gpu/4 ",
     "word=131072/4 length=44/4 devices=1/2 reserved=0/2 devices_offset=24/4 counter_sets=0/2 "
     "reserved=0/2 counter_sets_offset=28/4 categories=0/2 reserved=0/2 "
     "categories_offset=28/4 record_offset=4/4 uid=7/2 cores=2/2 name_offset=8/4 length=4/4 "
     "name=gpu/4 "},
};

struct listing {
    bool big_endian;
    bytes text;
};

static tld_status list_fields(void *user, const tld_packet *packet)
{
    struct listing *listing = user;
    struct fields fields = {0};
    bytes_free(&listing->text);
    listing->text = (bytes){0};
    ASSERT_OK(fields_of_packet(&fields, packet, listing->big_endian));
    for (size_t i = 0; i < fields.list.count; i++) {
        const tld_argument *value = &fields.list.at[i].value;
        bytes_printf(&listing->text, "%s", value->name);
        if (value->type == 's')
            bytes_printf(&listing->text, "=%.*s", (int)value->length, value->text);
        else if (value->type != FIELD_BYTES)
            bytes_printf(&listing->text, "=%llu", (unsigned long long)value->number);
        bytes_printf(&listing->text, "/%zu ", fields.list.at[i].size);
    }
    free(fields.list.at);
    return TLD_OK;
}

START_TEST(every_byte_is_in_one_field)
{
    for (int big = 0; big <= 1; big++) {
        struct listing listing = {big};
        bytes spelling = {0};
        bytes_printf(&spelling, METADATA "%s", cases[_i].packet);
        tld_parser *parser = tld_parser_new();
        ASSERT_OK(tld_parser_on_packet(parser, list_fields, &listing));
        consume(parser, assemble(bytes_text(&spelling), big));
        ck_assert_str_eq(bytes_text(&listing.text),
                         big && cases[_i].big ? cases[_i].big : cases[_i].little);
        bytes_free(&listing.text);
        bytes_free(&spelling);
    }
}
END_TEST

SUITE(dump_fields)
{
    ADD_CASES(tests, every_byte_is_in_one_field, cases);
}
