/* Every packet and message in stream order, written as it arrives. Nothing is stored. */
#ifndef TLD_EXPORT_DUMP_H
#define TLD_EXPORT_DUMP_H

#include "base/writer.h"
#include "input/stream.h"
#include "load/loader.h"

enum {
    KNOWN_NAMES = 2048
};

struct line {
    tld_writer *out;
    bool json;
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
void line_message(struct line *line, const struct stream *stream, const tld_message *message);
void line_end(struct line *line);

/* A NULL key makes the value an element of a list of numbers. */
void line_number(struct line *line, const char *key, uint64_t value);
void line_guid(struct line *line, const char *key, uint64_t value);
void line_real(struct line *line, const char *key, double value);
void line_text(struct line *line, const char *key, const char *text);

void line_start_list(struct line *line, const char *key);
void line_end_list(struct line *line);
void line_start_item(struct line *line);
/* An item so long that text gives it a line of its own. */
void line_start_record(struct line *line);
void line_end_item(struct line *line);

struct dump {
    struct line line;
    uint64_t entries_left;
};

/* For a request whose `user` is a struct dump. The caller ends the last line. */
tld_status dump_attach(void *dump, struct run *run);

#endif
