/*
 * Arm NN throws when its pool of buffers runs dry, and drops a packet when its socket is full. No
 * pool is large enough for every application, so here the faster side waits for the slower.
 */
#ifndef TLD_PRELOAD_PACING_H
#define TLD_PRELOAD_PACING_H

/* Of 4 KiB each. Arm NN's own choice is 5. */
#define POOL_BUFFERS 1024

/* Nothing waits until this is called. From then on, exit() waits for what is unsent. */
void pacing_start(void);

/* A buffer is about to be queued for the sending thread. Waits while the pool is nearly dry. */
void pacing_queue(void);
/* The sending thread is about to write a packet. Waits until the socket has room. */
void pacing_write(int socket);
/* It has done with a buffer. */
void pacing_sent(void);

#endif
