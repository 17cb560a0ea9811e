/*
 * Arm NN throws when its pool of buffers runs dry, and drops a packet when its socket is full. No
 * pool is large enough for every application, so here the faster side waits for the slower.
 */
#ifndef TLD_PRELOAD_PACING_H
#define TLD_PRELOAD_PACING_H

#include <poll.h>

/* Of 4 KiB each. Arm NN's own choice is 5. */
#define POOL_BUFFERS 1024

/* Nothing waits until this is called. From then on, exit() and fork() wait for what is unsent. */
void pacing_start(void);

/* A buffer of `size` bytes is about to be queued for sending. Waits while too many are unsent. */
void pacing_queue(unsigned size);
/* The sending thread is about to write a packet. Waits for room, unless the recorder is stuck. */
void pacing_write(int socket);
/* It has done with a buffer. */
void pacing_sent(void);

/*
 * Takes what poll() gave the thread that awaits commands, and returns what that thread should see.
 * It would abort the application on finding the recorder gone, so it is shown a silent one.
 */
int pacing_hide_hangup(int ready, struct pollfd *socket, int timeout_ms);

#endif
