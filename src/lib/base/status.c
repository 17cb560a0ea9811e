#include <stddef.h>
#include <tldecode/status.h>

#include "base/compiler.h"

const char *tld_status_text(tld_status status)
{
    static const char *const texts[] = {
        [TLD_OK] = "success",
        [TLD_STOP] = "stopped by a callback",
        [TLD_E_MEMORY] = "out of memory",
        [TLD_E_INVALID] = "invalid argument",
        [TLD_E_LIMIT] = "a limit was passed",
        [TLD_E_FORMAT] = "not an Arm NN profiling stream",
        [TLD_E_WRITE] = "the output could not be written",
        [TLD_E_UNKNOWN] = "no such name",
    };
    return (size_t)status < TLD_COUNT(texts) ? texts[status] : "unknown status";
}

const char *tld_severity_name(tld_severity severity)
{
    if (severity == TLD_NOTE)
        return "note";
    return severity == TLD_WARNING ? "warning" : "error";
}

const char *tld_version(void)
{
    return PACKAGE_VERSION;
}
