/*
 * A small process that outlives top, however that ends. Arm NN aborts if its socket is closed, so
 * the keeper holds each one too and, once top has gone, reads it until the application leaves.
 */
#ifndef TLD_CLI_KEEPER_H
#define TLD_CLI_KEEPER_H

/* Unless `output` is -1, what a command writes to it after top has gone is copied to stderr. */
void keeper_start(int output);

/* Gives it a copy of a socket or a pipe. */
void keeper_hold(int fd);

#endif
