#include "input/streamline/zip.h"

#include <string.h>

bool zip_probe(struct source *source)
{
    static const uint8_t magic[] = {'P', 'K', 3, 4};
    return source_peek(source, sizeof magic) >= sizeof magic &&
           memcmp(source->peeked.at, magic, sizeof magic) == 0;
}

#ifdef HAVE_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>

struct zip {
    struct source member;
    struct source *packed;
    struct archive *archive;
    const tld_problem_sink *problems;
    uint8_t block[SOURCE_BLOCK];
};

static la_ssize_t give_block(struct archive *archive, void *user, const void **block)
{
    struct zip *zip = user;
    (void)archive;
    *block = zip->block;
    return (la_ssize_t)source_read(zip->packed, zip->block, sizeof zip->block);
}

static const char *cause_of(const struct zip *zip)
{
    const char *cause = archive_error_string(zip->archive);
    return zip->packed->ended ? "it is cut short" : cause ? cause : "it is damaged";
}

static size_t pull_member(struct source *member, void *buffer, size_t size)
{
    const struct zip *zip = (struct zip *)member;
    const la_ssize_t count = archive_read_data(zip->archive, buffer, size);
    return count >= 0 ? (size_t)count : source_fail(member, "%s", cause_of(zip));
}

static tld_status report_damage(const struct zip *zip, const char *cause)
{
    return tld_report(zip->problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET,
                      "the zip cannot be read past compressed offset %" PRId64 ": %.*s",
                      (int64_t)archive_filter_bytes(zip->archive, 0), (int)strcspn(cause, "\n"),
                      cause);
}

/* libarchive converts a member's name to the thread's locale, and drops one that does not fit. */
static int next_member(struct zip *zip, locale_t utf8, struct archive_entry **entry,
                       const char **path)
{
    const locale_t previous = uselocale(utf8);
    const int result = archive_read_next_header(zip->archive, entry);
    *path = result >= ARCHIVE_WARN && result != ARCHIVE_EOF ? archive_entry_pathname(*entry) : NULL;
    (void)uselocale(previous);
    return result;
}

/* The other methods let the file choose how much memory it takes to unpack. */
static bool has_usual_method(const struct zip *zip)
{
    const char *format = archive_format_name(zip->archive);
    return strstr(format, "(deflation)") || strstr(format, "(uncompressed)");
}

static tld_status visit_members(struct zip *zip, locale_t utf8, zip_member_fn *visit, void *user)
{
    struct archive_entry *entry;
    const char *path;
    for (int result; (result = next_member(zip, utf8, &entry, &path)) != ARCHIVE_EOF;) {
        if (result < ARCHIVE_WARN)
            return report_damage(zip, cause_of(zip));
        if (!has_usual_method(zip) || archive_entry_is_encrypted(entry))
            return refuse_input(zip->problems, TLD_RULE_UNREADABLE,
                                "is a zip that is encrypted, or packed by another method than "
                                "deflate; unpack it first");
        if (!path || archive_entry_filetype(entry) != AE_IFREG)
            continue;
        zip->member = (struct source){pull_member};
        const tld_status status = visit(user, path, &zip->member);
        free(source_take_peeked(&zip->member).at);
        TLD_TRY(status);
        if (zip->member.status == TLD_E_FORMAT)
            return report_damage(zip, zip->member.cause);
        TLD_TRY(zip->member.status);
    }
    /* The index at the end is of no use here, but a pipe's writer expects it to be read. */
    while (source_read(zip->packed, zip->block, sizeof zip->block) > 0)
        continue;
    return TLD_OK;
}

tld_status zip_read(struct source *source, zip_member_fn *visit, void *user,
                    const tld_problem_sink *problems)
{
    struct zip zip = {.packed = source, .archive = archive_read_new(), .problems = problems};
    if (!zip.archive)
        return TLD_E_MEMORY;
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    (void)archive_read_support_format_zip_streamable(zip.archive);
    const tld_status status =
        archive_read_open(zip.archive, &zip, NULL, give_block, NULL) == ARCHIVE_OK
            ? visit_members(&zip, utf8, visit, user)
            : report_damage(&zip, cause_of(&zip));
    (void)archive_read_free(zip.archive);
    if (utf8)
        freelocale(utf8);
    return status;
}

#else

tld_status zip_read(struct source *source, zip_member_fn *visit, void *user,
                    const tld_problem_sink *problems)
{
    (void)source, (void)visit, (void)user;
    return refuse_input(problems, TLD_RULE_BAD_CONTAINER,
                        "this tldecode was built without libarchive; unpack the zip first");
}

#endif
