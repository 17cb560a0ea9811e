#include <tldecode/status.h>

const char *tld_status_text(tld_status status)
{
    switch (status) {
    case TLD_OK:
        return "success";
    case TLD_STOP:
        return "stopped by a callback";
    case TLD_E_MEMORY:
        return "out of memory";
    case TLD_E_INVALID:
        return "invalid argument";
    case TLD_E_LIMIT:
        return "a limit was passed";
    case TLD_E_FORMAT:
        return "not an Arm NN profiling stream";
    case TLD_E_WRITE:
        return "the output could not be written";
    case TLD_E_UNKNOWN:
        return "no such name";
    }
    return "unknown status";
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
