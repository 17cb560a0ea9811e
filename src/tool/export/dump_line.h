/* One entry of a dump, as `key=value` text or as a line of JSON. Its fields are given only once. */
#ifndef TLD_EXPORT_DUMP_LINE_H
#define TLD_EXPORT_DUMP_LINE_H

#include "base/writer.h"
#include "input/stream.h"

enum {
    KNOWN_NAMES = 2048
};

struct line {
    tld_writer *out;
    bool json;
    bool color; /* never with `json` */
    bool open;  /* fields can still be added */
    bool first; /* the next field or item needs no comma */
    /* Names repeat, so they are cached by address. Another stream can reuse the addresses. */
    const struct stream *stream;
    struct known_name {
        const char *name;
        size_t length;
        char text[32];
    } known[KNOWN_NAMES];
};

/* Each of these ends the entry before it. */
void line_start_packet(struct line *line, unsigned stream, uint64_t offset, const char *kind,
                       bool from_recorder);
void line_start_message(struct line *line, const struct stream *stream, const tld_message *message);
void line_start_skipped(struct line *line, unsigned stream, uint64_t offset, const char *rule,
                        bool from_recorder);
void line_end(struct line *line);

/* Fast path: line_start_message() and line_end(), without colour. */
void line_message(struct line *line, const struct stream *stream, const tld_message *message);

/* A NULL key makes the value an element of a list of numbers. */
void line_number(struct line *line, const char *key, uint64_t value);
void line_guid(struct line *line, const char *key, uint64_t value);
void line_real(struct line *line, const char *key, double value);
void line_text(struct line *line, const char *key, const char *text);
void line_argument(struct line *line, const char *key, const tld_argument *argument);

/* A name from the capture, which is quoted unless it is a plain word. */
void line_name(struct line *line, const char *name);

void line_start_list(struct line *line, const char *key);
void line_end_list(struct line *line);
void line_start_item(struct line *line);
/* An item so long that text gives it a line of its own. */
void line_start_record(struct line *line);
void line_end_item(struct line *line);

#define STYLE_PLAIN "\033[0m"
#define STYLE_FAINT "\033[2m"
#define STYLE_PACKET "\033[1m"
#define STYLE_COMMAND "\033[1;35m"
#define STYLE_MESSAGE "\033[36m"
#define STYLE_TEXT "\033[32m"
#define STYLE_BYTES "\033[33m"
#define STYLE_DAMAGE "\033[31m"

static inline void line_style(const struct line *line, const char *style)
{
    if (line->color)
        tld_put(line->out, style);
}

#endif
