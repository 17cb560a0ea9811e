#include "table/display.h"

#include <strings.h>

#include "base/escape.h"
#include "table/cell.h"

enum {
    BAR_WIDTH = 10,
    EIGHTHS = 8,
    PERCENT_WIDTH = 6,
    SECOND_DECIMALS = 9
};

struct text {
    const char *start, *at, *end;
    bool markdown;
};

static bool is_alphanumeric(char letter)
{
    return (letter >= '0' && letter <= '9') || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
}

static tld_glyph spelled(const char *spelling)
{
    tld_glyph glyph = {.size = (unsigned)strlen(spelling)};
    glyph.width = glyph.size;
    memcpy(glyph.bytes, spelling, glyph.size);
    return glyph;
}

static bool is_capital(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

/* Whether a colon that `rest` follows opens an emoji. No emoji is a number below :100:. */
static bool opens_emoji(const char *rest)
{
    const size_t length = strspn(rest, "abcdefghijklmnopqrstuvwxyz0123456789_+-");
    return rest[length] == ':' && (length > 2 || strspn(rest, "0123456789") < length);
}

/* Whether GitHub or GitLab could take `*at` and the next character for a link, mention or emoji. */
static bool may_be_linked(const char *start, const char *at)
{
    const char next = at[1];
    const bool after_two = at - start >= 2;
    switch (*at) {
    case '#':
    case '@':
        return next != '\0';
    case '!':
    case '$':
    case '%':
    case '&':
    case '~':
        return is_alphanumeric(next) || next == '_' || next == '"';
    case '-': /* GH-5, and the keys of other trackers */
        return after_two && next >= '0' && next <= '9' &&
               ((is_capital(at[-2]) && is_capital(at[-1])) || strncasecmp(at - 2, "gh", 2) == 0);
    case ':':
        return strncmp(at, "://", 3) == 0 || opens_emoji(at + 1);
    default:
        return next == '.' && after_two && strncasecmp(at - 2, "www", 3) == 0;
    }
}

static tld_glyph escape_markdown(const char *start, const char *at, tld_glyph glyph)
{
    if (*at == '<' || *at == '>')
        return spelled(*at == '<' ? "&lt;" : "&gt;");
    if (*at == '&')
        return spelled("&amp;");
    /* An underscore inside a word is never emphasis, and names are full of them. */
    const bool inside_word = at > start && is_alphanumeric(at[-1]) && is_alphanumeric(at[1]);
    if (strchr("\\|*`[]~$", *at) || (*at == '_' && !inside_word))
        return spelled((char[]){'\\', *at, '\0'});
    return glyph;
}

static tld_glyph next_glyph(struct text *text)
{
    static const char word_joiner[] = "\xE2\x81\xA0"; /* U+2060 */
    const char *at = text->at;
    tld_glyph glyph = tld_next_glyph(&text->at, text->end);
    if (!text->markdown)
        return glyph;
    glyph = escape_markdown(text->start, at, glyph);
    /* GitHub links the rendered text, where no escape is left. An invisible character stops it. */
    if (may_be_linked(text->start, at)) {
        memcpy(glyph.bytes + glyph.size, word_joiner, sizeof word_joiner - 1);
        glyph.size += sizeof word_joiner - 1;
    }
    return glyph;
}

/* A combining mark takes no room on the screen, but a cell's bytes need a bound too. */
static size_t cost(const tld_glyph *glyph)
{
    return TLD_MAX(glyph->width, 1);
}

static void append(tld_display *display, const tld_glyph *glyph)
{
    memcpy(display->end, glyph->bytes, sizeof glyph->bytes);
    display->end += glyph->size;
    display->width += glyph->width;
}

tld_display tld_display_text(char *out, const char *text, size_t limit, bool markdown)
{
    static const tld_glyph ellipsis = {"…", 3, 1};
    struct text in = {text, text, text + strlen(text), markdown};
    size_t total = 0;
    while (in.at < in.end) {
        const tld_glyph glyph = next_glyph(&in);
        total += cost(&glyph);
    }

    const size_t head = total <= limit ? total : limit / 2;
    const size_t tail = total <= limit ? total : total - (limit - head - 1);
    tld_display display = {.is_cut = total > limit};
    display.end = out;
    in.at = text;
    for (size_t position = 0; in.at < in.end;) {
        const tld_glyph glyph = next_glyph(&in);
        const size_t next = position + cost(&glyph);
        if (next <= head || position >= tail)
            append(&display, &glyph);
        else if (position <= head)
            append(&display, &ellipsis);
        position = next;
    }
    return display;
}

void tld_put_prose(tld_writer *out, const char *text, bool markdown)
{
    for (struct text in = {text, text, text + strlen(text), markdown}; in.at < in.end;) {
        const tld_glyph glyph = next_glyph(&in);
        tld_put_bytes(out, glyph.bytes, glyph.size);
    }
}

/* Pads the number itself, so that the bars of a column start in line. */
static tld_display display_share(char *out, double percent)
{
    char number[TLD_NUMBER_SIZE];
    char *end = tld_format_real(number, percent, 1);
    *end++ = '%';
    const size_t length = (size_t)(end - number);
    const size_t width = TLD_MAX(length, PERCENT_WIDTH);
    memset(out, ' ', width + 1);
    memcpy(out + width - length, number, length);

    unsigned eighths = (unsigned)lround(fmin(fmax(percent, 0), 100) / 100 * BAR_WIDTH * EIGHTHS);
    tld_display display = {out + width + (eighths > 0), width + (eighths > 0)};
    while (eighths > 0) {
        /* U+2588 is the full block, and each code after it is an eighth narrower. */
        const unsigned part = TLD_MIN(eighths, EIGHTHS);
        append(&display, &(tld_glyph){{'\xE2', '\x96', (char)(0x90 - part)}, 3, 1});
        eighths -= part;
    }
    return display;
}

tld_display tld_display_number(char *out, tld_column_type type, const tld_cell *cell)
{
    char *end;
    switch (type) {
    case TLD_COLUMN_PERCENT:
        return display_share(out, isfinite(cell->real) ? cell->real : 0);
    case TLD_COLUMN_REAL:
        end = tld_format_real(out, isfinite(cell->real) ? cell->real : 0,
                              tld_decimals_for(cell->real, 2, 2));
        break;
    case TLD_COLUMN_DURATION:
        end = tld_format_duration(out, cell->number);
        break;
    case TLD_COLUMN_AMOUNT:
        end = tld_format_amount(out, cell->number);
        break;
    case TLD_COLUMN_TIMESTAMP:
        end = tld_format_scaled(out, cell->number, SECOND_DECIMALS);
        *end++ = ' ';
        *end++ = 's';
        break;
    default:
        end = tld_format_number(out, cell->number);
    }
    return (tld_display){end, (size_t)(end - out)};
}

void tld_put_paragraph(tld_writer *out, const char *text, size_t used, size_t screen)
{
    enum {
        INDENT = 4
    };
    while (*(text += strspn(text, " "))) {
        const size_t length = strcspn(text, " ");
        if (used > 0 && used + 1 + length > screen) {
            tld_put_char(out, '\n');
            used = 0;
        }
        const size_t gap = used ? 1 : INDENT;
        tld_put_repeated(out, ' ', gap);
        tld_put_visible(out, text, length);
        used += gap + length;
        text += length;
    }
    tld_put(out, used ? "\n" : "");
}
