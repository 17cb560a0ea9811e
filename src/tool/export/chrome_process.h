/* A profile as one process of a trace: its spans in order and nested, thread by thread. */
#ifndef TLD_EXPORT_CHROME_PROCESS_H
#define TLD_EXPORT_CHROME_PROCESS_H

#include "base/writer.h"
#include "export/merge/merge.h"

struct chrome_process {
    uint32_t pid;
    const struct member *member; /* which places its times; NULL leaves them as recorded */
    uint32_t tids;               /* this and the next: how many the trace has used up so far */
    uint64_t async_ids;
};

/* Errors: TLD_E_MEMORY; `out->status`. */
tld_status put_chrome_process(tld_writer *out, const tld_profile *profile,
                              struct chrome_process *process);

#endif
