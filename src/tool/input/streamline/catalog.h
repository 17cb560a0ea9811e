/* Arm NN's counters as the XML files list them: captured.xml by key, and events.xml by name. */
#ifndef TLD_INPUT_STREAMLINE_CATALOG_H
#define TLD_INPUT_STREAMLINE_CATALOG_H

#include <tldecode/wire.h>

#include "base/arena.h"
#include "base/map.h"
#include "input/source.h"

enum {
    MOST_COUNTERS = 1000,
    LONGEST_COUNTER_TEXT = 1000
};

struct catalog_entry {
    const char *type; /* gatord's name for it, which both files use */
    bool is_captured; /* captured.xml gives it a key */
    bool is_described;
    const char *category;
    uint16_t last_core; /* this and the uids are for the caller to fill in */
    tld_counter counter;
};

struct catalog_file {
    bool is_read;
    struct error error; /* why not, if it was there */
};

/* All zero is empty. */
struct catalog {
    TLD_ARRAY(struct catalog_entry) entries;
    TLD_ARRAY(size_t) key_order; /* the indices of those in captured.xml, in its order */
    tld_map by_key;              /* an index, plus one */
    struct catalog_file captured;
    struct catalog_file events;
    tld_arena text;
};

/* In either order. A bad file is no failure: its `error` says why. Error: TLD_E_MEMORY. */
tld_status catalog_read_captured(struct catalog *catalog, struct source *source);
tld_status catalog_read_events(struct catalog *catalog, struct source *source);

void catalog_free(struct catalog *catalog);

#endif
