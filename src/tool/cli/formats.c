/* Every format of every command. */
#include "base/text.h"
#include "cli/command.h"
#include "outline/outline.h"

#ifndef HAVE_SQLITE
#define write_sqlite NULL
#endif

static tld_status write_tables(tld_writer *out, const struct results *results)
{
    return selection_print(results->selection, out);
}

/* An outline that may lack layers says so in a comment. Other notes would vary between reruns. */
static tld_status write_structure(tld_writer *out, const struct results *results)
{
    const uint64_t *counts = results->notes->counts;
    TLD_TRY(write_outline(out, results->run->profile));
    if (counts[TLD_RULE_HALF_DECLARED] || counts[TLD_RULE_NO_NETWORK])
        tld_put(out, "\n# Incomplete: the capture does not describe all of its networks.\n");
    return out->status;
}

#define WITH_TABLES "show", "report", "check", "diff", "trend"

static const struct format formats[] = {
    {"table", {WITH_TABLES, "top"}, write_tables, FORMAT_TABLES, TLD_FORMAT_TABLE},
    {"csv", {WITH_TABLES, "top"}, write_tables, FORMAT_TABLES | FORMAT_ONE_TABLE, TLD_FORMAT_CSV},
    {"tsv", {WITH_TABLES, "top"}, write_tables, FORMAT_TABLES | FORMAT_ONE_TABLE, TLD_FORMAT_TSV},
    {"json", {WITH_TABLES}, write_tables, FORMAT_TABLES, TLD_FORMAT_JSON},
    {"jsonl", {WITH_TABLES, "top"}, write_tables, FORMAT_TABLES, TLD_FORMAT_JSONL},
    {"markdown",
     {WITH_TABLES},
     write_tables,
     FORMAT_TABLES,
     TLD_FORMAT_MARKDOWN,
     .extension = "md"},
    {"armnn", {"show"}, write_armnn, FORMAT_TABLES, .has_table = armnn_has_table},
    {"html", {"report"}, write_html, .needs = NEED_PROFILE | NEED_SPANS},
    {"junit", {"check"}, write_check_junit, .extension = "xml"},
    {"junit", {"diff"}, write_diff_junit, .extension = "xml"},
    {"text", {"dump"}, .traits = FORMAT_STREAMED},
    {"jsonl", {"dump"}, .traits = FORMAT_STREAMED, .style = TLD_FORMAT_JSONL},
    {"chrome", {"export"}, write_chrome, FORMAT_MERGES, .needs = NEED_PROFILE | NEED_SPANS},
    {"dot", {"export"}, write_dot, .needs = NEED_PROFILE},
    {"outline", {"export"}, write_structure, .needs = NEED_PROFILE},
    {"sqlite",
     {"export"},
     write_sqlite,
     FORMAT_BINARY | FORMAT_MERGES,
     .needs = NEED_PROFILE | NEED_SPANS | NEED_NAMES | TLD_RECORD_ALL,
     .library = "SQLite",
     .extension = "db"},
    {"raw", {"export"}, .traits = FORMAT_STREAMED, .extension = "bin"},
};

const struct format *next_format(const struct command *command, size_t *at)
{
    for (; *at < TLD_COUNT(formats); ++*at)
        for (size_t i = 0; i < TLD_COUNT(formats[0].commands); i++)
            if (tld_same_text(formats[*at].commands[i], command->name))
                return &formats[(*at)++];
    return NULL;
}
