/* What the recorder tells its caller while it runs. */
#ifndef TLD_RECORD_NOTICE_H
#define TLD_RECORD_NOTICE_H

#include "base/compiler.h"

/* Each takes one line. None may block: Arm NN drops what is not read in time. */
struct notice_sink {
    void (*progress)(const char *format, ...) TLD_PRINTF(1, 2); /* supersedes the one before */
    void (*news)(const char *format, ...) TLD_PRINTF(1, 2);
    void (*trouble)(const char *format, ...) TLD_PRINTF(1, 2);
};

#endif
