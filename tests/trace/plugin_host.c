/* usage: plugin_host LIBRARY CAPTURE. Loads the trace library late, as a plug-in brings it in. */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tldecode/trace.h>

static void *library;

/* ISO C has no cast from an object's address to a function's. */
static void look_up(const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        errx(EXIT_FAILURE, "%s", dlerror());
    memcpy(function, &address, sizeof address);
}

static void *trace_region(void *label)
{
    void (*edge)(tld_edge, const char *);
    look_up("tld_trace_edge", &edge);
    edge(TLD_BEGIN, label);
    edge(TLD_END, label);
    return NULL;
}

int main(int argc, char **argv)
{
    tld_status (*start)(const char *, unsigned);
    tld_status (*stop)(void);
    pthread_t thread;

    if (argc != 3)
        errx(EXIT_FAILURE, "give a library and a capture");
    library = dlopen(argv[1], RTLD_NOW);
    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());
    look_up("tld_trace_start", &start);
    look_up("tld_trace_stop", &stop);

    if (start(argv[2], 0) != TLD_OK)
        errx(EXIT_FAILURE, "cannot start tracing");
    (void)trace_region((char[]){"old thread"});
    if (pthread_create(&thread, NULL, trace_region, (char[]){"new thread"}) != 0 ||
        pthread_join(thread, NULL) != 0)
        errx(EXIT_FAILURE, "cannot run a thread");
    return stop() == TLD_OK && dlclose(library) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
