/* What a measurement's key names, as in "SchedulerTimer/conv1/CpuIm2ColKernel #0". */
#ifndef TLD_IMPORT_COMPUTE_LIBRARY_KEYS_H
#define TLD_IMPORT_COMPUTE_LIBRARY_KEYS_H

#include <stdint.h>

#include "import/slice.h"

enum acl_subject {
    ACL_ITERATION,
    ACL_CPU_KERNEL,
    ACL_OPENCL_KERNEL,
    ACL_COUNTER,
    ACL_NOTHING /* of use, such as when a kernel was queued */
};

enum acl_edge {
    ACL_WHOLE, /* a duration or a count, and no instant */
    ACL_START,
    ACL_END
};

struct acl_key {
    enum acl_subject subject;
    enum acl_edge edge;
    struct slice node; /* empty if the kernel ran outside any */
    struct slice kernel;
    uint32_t order; /* of execution, from 0 */
};

struct acl_key acl_parse_key(struct slice key);

/* Where the first key of a known instrument starts in `text`, or NULL. */
const char *acl_find_key(struct slice text);

#endif
