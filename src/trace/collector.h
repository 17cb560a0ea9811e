/* What global.c needs of collectors, besides their public functions. */
#ifndef TLD_TRACE_COLLECTOR_H
#define TLD_TRACE_COLLECTOR_H

/* Registers, once, the handlers that keep a child of fork() away from its parent's collectors. */
void tld_collectors_watch_forks(void);

#endif
