#include "cli/live.h"

#include "cli/diagnostics.h"

const struct notice_sink stderr_notices = {show_status, say, say_error};

struct endpoint endpoint_from(const struct options *options)
{
    const char *port = option_value(options, OPTION_LISTEN);
    const char *name = option_value(options, OPTION_SOCKET);
    if (port) {
        refuse_options(options, TAKES(SOCKET), "--listen");
        return (struct endpoint){port, .tcp = true};
    }
    return (struct endpoint){name ? name : ARMNN_SOCKET,
                             .any_user = options->given & TAKES(ANY_USER)};
}

struct injection injection_from(const struct options *options)
{
    struct injection injection = {0};
    struct error error;
    if (options->given & TAKES(INJECT))
        must_accept(injection_prepare(&injection, &error), &error);
    return injection;
}
