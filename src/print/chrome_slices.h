/* What a trace says of each span and inference: its name and its arguments. */
#ifndef TLD_PRINT_CHROME_SLICES_H
#define TLD_PRINT_CHROME_SLICES_H

#include "base/writer.h"
#include "profile/store.h"

typedef struct tld_slice {
    const tld_span *span;
    const tld_inference *inference; /* NULL unless the span is an inference's own */
} tld_slice;

/* The text that many slices share, rendered once: for each layer, then two for each network. */
typedef struct tld_slice_texts {
    const tld_profile *profile;
    tld_bytes bytes;
    size_t *starts; /* and the end of the last */
} tld_slice_texts;

/* Error: TLD_E_MEMORY. The texts are to be freed either way. */
tld_status tld_slice_texts_init(tld_slice_texts *texts, const tld_profile *profile);
void tld_slice_texts_free(tld_slice_texts *texts);

/* Completes the event that was just opened. */
void tld_describe_slice(tld_writer *out, const tld_slice_texts *texts, tld_slice slice);

#endif
