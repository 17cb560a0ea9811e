#include "trace/instruments.h"

#include "base/compiler.h"

tld_status tld_profiler_add_builtin(tld_profiler *profiler, tld_builtin builtin)
{
    static tld_instrument (*const makers[])(void) = {
        [TLD_WALL_CLOCK] = tld_wall_instrument,
        [TLD_CPU_TIME] = tld_cpu_instrument,
        [TLD_RESOURCE_USE] = tld_rusage_instrument,
        [TLD_CPU_COUNTERS] = tld_perf_instrument,
    };
    if ((size_t)builtin >= TLD_COUNT(makers))
        return TLD_E_INVALID;
    const tld_instrument instrument = makers[builtin]();
    return instrument.user ? tld_profiler_add(profiler, &instrument) : TLD_E_MEMORY;
}
