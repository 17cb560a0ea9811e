/* Users' text in HTML and XML. */
#include "export/markup.h"
#include "fixture.h"
#include "suites.h"

static const struct {
    const char *text;
    const char *html; /* within 12 bytes */
    const char *xml;
} texts[] = {
    {"<b>", "&lt;b&gt;", "&lt;b&gt;"},
    {"\"'&", "&quot;&#39;…", "&quot;&#39;&amp;"},
    {"a\nb\x01", "a\\nb\\x01", "a&#10;b\\x01"},
    {"層層層層", "層層層層", "層層層層"},
    {"a層層層層", "a層層層…", "a層層層層"},
    {"\xef\xbf\xbf\xff", "\xef\xbf\xbf\\xff", "\\uffff\\xff"},
};

START_TEST(text_is_escaped_and_cut_between_characters)
{
    static tld_writer out;
    bytes html = {0}, xml = {0};
    tld_writer_init(&out, collect, &html);
    ck_assert(html_text(&out, texts[_i].text, 12) == !strstr(texts[_i].html, "…"));
    ASSERT_OK(tld_writer_flush(&out));
    tld_writer_init(&out, collect, &xml);
    xml_text(&out, texts[_i].text, true);
    ASSERT_OK(tld_writer_flush(&out));
    ck_assert_str_eq(bytes_text(&html), texts[_i].html);
    ck_assert_str_eq(bytes_text(&xml), texts[_i].xml);
    bytes_free(&html);
    bytes_free(&xml);
}
END_TEST

SUITE(markup)
{
    ADD_CASES(tests, text_is_escaped_and_cut_between_characters, texts);
}
