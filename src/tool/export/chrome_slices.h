/* What a trace says of each span and inference: its name and its arguments. */
#ifndef TLD_EXPORT_CHROME_SLICES_H
#define TLD_EXPORT_CHROME_SLICES_H

#include "base/writer.h"
#include "profile/store.h"

struct slice {
    const tld_span *span;
    const tld_inference *inference; /* NULL unless the span is an inference's own */
    bool names_inference;           /* as its place on the track does not show which it is in */
};

/* Each layer's name and arguments as JSON, rendered once: that saves a fifth of the time. */
struct slice_texts {
    const tld_profile *profile;
    tld_bytes bytes;
    size_t *starts; /* offsets in `bytes`, by layer, and then the end of the last */
};

/* Error: TLD_E_MEMORY. The texts are to be freed either way. */
tld_status slice_texts_init(struct slice_texts *texts, const tld_profile *profile);
void slice_texts_free(struct slice_texts *texts);

/* Writes the slice's name and arguments into the event that was just opened, and closes it. */
void describe_slice(tld_writer *out, const struct slice_texts *texts, struct slice slice);

/* Says what each layer is, even one that never ran, so that the trace can be read back. */
void declare_layers(tld_writer *out, const tld_profile *profile, uint32_t pid, size_t *written);

#endif
