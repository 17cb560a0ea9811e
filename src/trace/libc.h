/* What differs between glibc, musl and Android's Bionic. */
#ifndef TLD_TRACE_LIBC_H
#define TLD_TRACE_LIBC_H

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/* With initial-exec a read is one load, but only glibc lets dlopen() load such a library. */
#ifdef __GLIBC__
#define TLD_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define TLD_THREAD_LOCAL _Thread_local
#endif

/* Returns the state to restore. Where this cannot be set, no thread can be cancelled. */
static inline int tld_disable_cancellation(void)
{
    int before = 0;
#if HAVE_DECL_PTHREAD_SETCANCELSTATE
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
#endif
    return before;
}

static inline void tld_restore_cancellation(int state)
{
#if HAVE_DECL_PTHREAD_SETCANCELSTATE
    pthread_setcancelstate(state, &state);
#else
    (void)state;
#endif
}

/* NULL in a program that has more privilege than whoever set its environment. */
static inline const char *tld_trusted_getenv(const char *name)
{
#if HAVE_DECL_SECURE_GETENV
    return secure_getenv(name);
#else
    return getauxval(AT_SECURE) ? NULL : getenv(name);
#endif
}

static inline const char *tld_program_name(void)
{
#if HAVE_DECL_PROGRAM_INVOCATION_SHORT_NAME
    return program_invocation_short_name;
#else
    const char *path = (const char *)getauxval(AT_EXECFN);
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : "";
#endif
}

#endif
