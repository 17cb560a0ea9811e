#include "import/units.h"

#include "base/compiler.h"

uint64_t nanoseconds_in(struct slice unit)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t size = 1;
    for (size_t i = 0; i < TLD_COUNT(units); i++, size *= 1000)
        if (slice_is(unit, units[i]))
            return size;
    return 0;
}
