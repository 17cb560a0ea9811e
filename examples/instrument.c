/*
 * Traces every function with no macro in it, by passing the compiler's hooks to the collector:
 *
 *     cc -finstrument-functions -rdynamic instrument.c \
 *         $(pkg-config --cflags --libs libtldecode-trace) -ldl -o instrument
 *     TLD_TRACE=run.bin ./instrument && tldecode report run.bin
 */
/* NOLINTBEGIN(bugprone-reserved-identifier): the C library and the compiler chose these names. */
#define _GNU_SOURCE 1 /* for dladdr() */
#include <dlfcn.h>
#include <stdio.h>
#include <tldecode/trace.h>

#define HOOK __attribute__((no_instrument_function))

HOOK void __cyg_profile_func_enter(void *function, void *caller);
HOOK void __cyg_profile_func_exit(void *function, void *caller);

/* Only exported functions have a name at run time; a static one goes by its address. */
void __cyg_profile_func_enter(void *function, void *caller)
{
    char address[32];
    Dl_info symbol;

    (void)caller;
    if (dladdr(function, &symbol) && symbol.dli_sname) {
        tld_trace_edge(TLD_BEGIN, symbol.dli_sname);
    } else {
        snprintf(address, sizeof address, "%p", function);
        tld_trace_edge(TLD_BEGIN, address);
    }
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function;
    (void)caller;
    tld_trace_edge(TLD_END, NULL);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* The program, which knows nothing of tracing. */
unsigned fibonacci(unsigned n);

unsigned fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    printf("%u\n", fibonacci(4));
    return 0;
}
