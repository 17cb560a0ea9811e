/* What GUIDs stand for, whichever release wrote the stream. */
#ifndef TLDECODE_NAMES_H
#define TLDECODE_NAMES_H

#include <tldecode/parser.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct tld_names tld_names;

/* Returns NULL without memory. */
tld_names *tld_names_new(void);
void tld_names_free(tld_names *names);

/*
 * Registers the callbacks that learn one stream's names. References can point forward, so the
 * answers are complete only once the stream has ended. `names` must last as long as the parser is
 * fed; when it cannot grow, the parse ends with TLD_E_MEMORY.
 * Error: TLD_E_LIMIT if the parser has no room for a callback.
 */
tld_status tld_names_attach(tld_names *names, tld_parser *parser);

/* Each look-up returns text that lasts until `names` is freed, or NULL if the stream gave none. */

/* A label's text, an event class's name or an entity's name, such as "conv1". */
const char *tld_names_name(const tld_names *names, tld_guid guid);
/* An entity's type, such as "layer". */
const char *tld_names_type(const tld_names *names, tld_guid entity);
/* The name of an event's class, such as "start_of_life". */
const char *tld_names_class(const tld_names *names, tld_guid event);
/* The best short word for any GUID: its name, or else its type, or else its class. */
const char *tld_names_describe(const tld_names *names, tld_guid guid);

/* Stores the entity that `event` happened to, or returns false if there is none. */
bool tld_names_entity(const tld_names *names, tld_guid event, tld_guid *entity);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
