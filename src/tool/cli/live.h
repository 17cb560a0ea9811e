/* What record, top and diff --run share: the options that say how to meet a running application. */
#ifndef TLD_CLI_LIVE_H
#define TLD_CLI_LIVE_H

#include "cli/options.h"
#include "record/injection.h"
#include "record/listener.h"

#define ENDPOINT_OPTIONS (TAKES(SOCKET) | TAKES(LISTEN) | TAKES(ANY_USER))

extern const struct notice_sink stderr_notices;

struct endpoint endpoint_from(const struct options *options);

/* Without --inject it injects nothing. injection_free() is due. */
struct injection injection_from(const struct options *options);

#endif
