#include "import/armnn_json/style.h"

#include "base/compiler.h"
#include "import/armnn_json/numeral.h"

enum {
    RAW_DEPTH = 3,     /* of the first `raw`, below "ArmNN" */
    SAMPLE_SIZE = 4096 /* the bytes that show how the values are written */
};

/* Of the space that ends at `at`, and starts at `first` at the earliest. */
static size_t indentation_before(const char *first, const char *at)
{
    struct slice space = {at, at};
    while (space.at > first && (space.at[-1] == ' ' || space.at[-1] == '\t'))
        space.at--;
    return indentation(space);
}

/* A tool that rewrites numbers leaves no zero at the end of their decimals. */
static bool has_printed_values(struct slice text)
{
    while (text.at < text.end) {
        const struct slice line = slice_trim(take_line(&text));
        const struct slice word = last_word(line);
        if ((slice_ends(word, "0") || slice_ends(word, "0,")) && is_printed_value(word))
            return true;
        if (slice_find(line, ".000000,"))
            return true;
    }
    return false;
}

struct json_style json_style_of(const struct json_site *site)
{
    const size_t outer = indentation_before(site->line, site->key);
    const char *raw = slice_find((struct slice){site->brace, site->end}, "\"raw\"");
    if (!raw)
        return (struct json_style){.key_indent = outer};
    const struct slice sample = {raw, raw + TLD_MIN((size_t)(site->end - raw), SAMPLE_SIZE)};
    const size_t inner = indentation_before(site->brace, raw);
    const size_t one_level = inner > outer ? (inner - outer) / RAW_DEPTH : 0;
    return (struct json_style){
        .as_printed = has_printed_values(sample),
        .is_indented = inner > outer + 1,
        .margin = outer - TLD_MIN(outer, TLD_MAX(one_level, 1)),
        .key_indent = outer,
    };
}
