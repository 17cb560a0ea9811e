/* What the parser offers to this project's own analyses, beyond the public callbacks. */
#ifndef TLD_WIRE_HOOKS_H
#define TLD_WIRE_HOOKS_H

#include <tldecode/parser.h>

/* As tld_parser_on_end(), but these run ahead of its callbacks, and always in this order. */
tld_status tld_parser_on_end_resolve(tld_parser *parser, tld_stream_fn *fn, void *user);
tld_status tld_parser_on_end_profile(tld_parser *parser, tld_stream_fn *fn, void *user);
tld_status tld_parser_on_end_audit(tld_parser *parser, tld_stream_fn *fn, void *user);

/* An object that the analyses of one stream share. All zero is none. */
typedef struct tld_shared {
    void *object;
    void (*release)(void *object);
} tld_shared;

/* The parser releases what is stored here at the next stream, or when it is cleared or freed. */
tld_shared *tld_parser_shared(tld_parser *parser);

static inline void tld_shared_release(tld_shared *shared)
{
    if (shared->object)
        shared->release(shared->object);
    *shared = (tld_shared){0};
}

#endif
