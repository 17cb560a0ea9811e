/* Recognises an input by its content, never by its name, and reads it. */
#ifndef TLD_LOAD_READERS_H
#define TLD_LOAD_READERS_H

#include <tldecode/profile.h>

#include "input/receiver.h"
#include "input/source.h"

/*
 * One kind of file: an input, which holds streams, or an importer, which fills a profile. Each
 * function reports damage and goes on, or reports why it cannot and returns E_REFUSED.
 */
struct input_reader {
    const char *name;
    /* Whether the source is of this kind. It may peek. */
    bool (*probe)(struct source *source);
    tld_status (*read)(struct source *source, const struct receiver *receiver);
    /* With no `profile`, it only refuses a file that the probe claimed but that is not its kind. */
    tld_status (*import)(struct source *source, tld_profile *profile,
                         const tld_problem_sink *problems);
    bool takes_text; /* all of it, in `source->peeked` as UTF-8. These rows come after the others */
    bool is_binary;  /* so the input was not searched for a profile */
    const char *no_stream; /* what to say if an input holds none */
    /* If it can be a folder: the names in that, up to a NULL. The first is the file to probe. */
    const char *const *files;
};

/*
 * Unpacks `source` and reads it to its end. `*reader` is the one that knew it, or NULL if it is
 * empty. With no `profile`, an importer's file is only recognised.
 */
tld_status read_input(struct source *source, const struct receiver *receiver, tld_profile *profile,
                      const struct input_reader **reader);

/* The `files` of the reader for which `path` is a folder that is one capture; or NULL. */
const char *const *capture_folder_files(const char *path);

#endif
