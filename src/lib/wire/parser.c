/* The parser's public face: registration, and the joining of bytes that come in any split. */
#include <stdlib.h>

#include "wire/framer.h"
#include "wire/line_ends.h"

struct tld_parser {
    tld_decoder decoder;
    tld_framer framer;
    tld_line_ends line_ends;
    bool damaged;      /* in some way other than being cut short */
    tld_status status; /* once it is not TLD_OK, it stays */
    /* Bytes that could not be decided yet start at `carry.at + carry_start`. */
    tld_bytes carry;
    size_t carry_start;
    size_t need; /* how many of them it takes to go on */
};

static tld_status pass_problem(void *user, const tld_problem *problem)
{
    tld_parser *parser = user;
    parser->damaged |= problem->severity == TLD_ERROR &&
                       strcmp(problem->rule, tld_rule_name(TLD_RULE_CUT_PACKET)) != 0;
    return tld_emit_problem(&parser->decoder.callbacks, problem);
}

tld_parser *tld_parser_new(void)
{
    tld_parser *parser = calloc(1, sizeof *parser);
    if (parser) {
        parser->decoder.problems = (tld_problem_sink){pass_problem, parser};
        parser->framer.decoder = &parser->decoder;
    }
    return parser;
}

void tld_parser_free(tld_parser *parser)
{
    if (!parser)
        return;
    tld_decoder_reset(&parser->decoder);
    free(parser->carry.at);
    free(parser);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and member names */
#define X(name, function, record)                                                                  \
    tld_status tld_parser_on_##name(tld_parser *parser, function *fn, void *user)                  \
    {                                                                                              \
        tld_callbacks *callbacks = &parser->decoder.callbacks;                                     \
        if (!fn)                                                                                   \
            return TLD_E_INVALID;                                                                  \
        if (callbacks->name.count == TLD_MAX_CALLBACKS)                                            \
            return TLD_E_LIMIT;                                                                    \
        callbacks->name.at[callbacks->name.count].fn = fn;                                         \
        callbacks->name.at[callbacks->name.count++].user = user;                                   \
        return TLD_OK;                                                                             \
    }
TLD_CALLBACK_KINDS(X)
#undef X
/* NOLINTEND(bugprone-macro-parentheses) */

void tld_parser_clear(tld_parser *parser)
{
    parser->decoder.callbacks =
        (tld_callbacks){.next_stream = parser->decoder.callbacks.next_stream};
    tld_shared_release(tld_parser_shared(parser));
}

tld_shared *tld_parser_shared(tld_parser *parser)
{
    return &parser->decoder.stream.shared;
}

static size_t carried(const tld_parser *parser)
{
    return parser->carry.count - parser->carry_start;
}

static tld_status carry(tld_parser *parser, const uint8_t *data, size_t size)
{
    /* Moving only when half is spent keeps the cost linear. */
    if (parser->carry_start > 0 && parser->carry_start >= carried(parser)) {
        memmove(parser->carry.at, parser->carry.at + parser->carry_start, carried(parser));
        parser->carry.count = carried(parser);
        parser->carry_start = 0;
    }
    return tld_bytes_append(&parser->carry, data, size) ? TLD_OK : TLD_E_MEMORY;
}

static tld_status frame_carried(tld_parser *parser, bool final)
{
    tld_window window = {carried(parser) ? parser->carry.at + parser->carry_start : NULL,
                         carried(parser), final, 0};
    const tld_status status = tld_frame(&parser->framer, &window);
    parser->carry_start = parser->carry.count - window.size;
    parser->need = window.need;
    return status;
}

/* Tops up the carried bytes only until they are decided, so that the rest is parsed in place. */
static tld_status feed(tld_parser *parser, const uint8_t *data, size_t size)
{
    size_t used = 0;
    tld_watch_line_ends(&parser->line_ends, data, size);
    while (carried(parser) > used) {
        const size_t step = TLD_MIN(parser->need - carried(parser), size - used);
        TLD_TRY(carry(parser, data + used, step));
        used += step;
        if (carried(parser) < parser->need)
            return TLD_OK;
        TLD_TRY(frame_carried(parser, false));
    }
    used -= carried(parser);
    parser->carry.count = parser->carry_start = 0;

    tld_window window = {data + used, size - used, false, 0};
    TLD_TRY(tld_frame(&parser->framer, &window));
    parser->need = window.need;
    return carry(parser, window.data, window.size);
}

tld_status tld_parser_feed(tld_parser *parser, const void *data, size_t size)
{
    if (parser->status == TLD_OK && size > 0)
        parser->status = feed(parser, data, size);
    return parser->status;
}

tld_status tld_parser_skip(tld_parser *parser, uint64_t size, const char *cause)
{
    TLD_TRY(parser->status);
    parser->framer.before_gap = true;
    parser->status = frame_carried(parser, true);
    if (parser->status == TLD_OK)
        parser->status = tld_frame_gap(&parser->framer, size, cause);
    return parser->status;
}

static tld_status finish(tld_parser *parser)
{
    TLD_TRY(frame_carried(parser, true));
    if (parser->damaged && tld_was_copied_as_text(&parser->line_ends))
        TLD_TRY(tld_report(&parser->decoder.problems, TLD_RULE_TEXT_MODE, 0,
                           "every LF in the capture has become CRLF, so it was copied in text "
                           "mode, as by 'adb shell cat'; copy it again with 'adb pull' or "
                           "'adb exec-out', or mend it with: perl -pe 's/\\r\\n/\\n/'"));
    return parser->framer.recognised ? tld_decode_end(&parser->decoder) : TLD_E_FORMAT;
}

tld_status tld_parser_finish(tld_parser *parser)
{
    TLD_TRY(parser->status);
    const tld_status status = finish(parser);
    parser->status = status == TLD_OK ? TLD_E_INVALID : status;
    return status;
}

uint64_t tld_parser_offset(const tld_parser *parser)
{
    return parser->decoder.offset;
}

const tld_stream_info *tld_parser_stream(const tld_parser *parser)
{
    return &parser->decoder.stream.info;
}
