/* The times that Arm NN's log gives for preparing a network. */
#ifndef TLD_IMPORT_ARMNN_JSON_LOG_TIMES_H
#define TLD_IMPORT_ARMNN_JSON_LOG_TIMES_H

#include <stdint.h>

#include "import/slice.h"

/* In nanoseconds; 0 is unknown. */
struct preparation {
    uint64_t load, optimize;
};

/* From the log before a document. If it prepares several networks, which is this one is unknown. */
struct preparation read_log_times(struct slice log);

#endif
