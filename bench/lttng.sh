#!/usr/bin/env bash
# usage: lttng.sh FOLDER COMMAND...
# Records the bench:* tracepoints of COMMAND into FOLDER, with a session daemon of its own. Adds to
# the command's output the nanoseconds spent writing what was left, and the events discarded.
set -euo pipefail

# A system daemon is found through /run and /dev/shm, so both are replaced. Nothing can outlive the
# first process of a pid namespace.
if [[ $1 != --isolated ]]; then
    exec unshare --map-root-user --mount --ipc --net --pid --mount-proc --kill-child \
        "$0" --isolated "$@"
fi
export LTTNG_HOME=$2 LTTNG_UST_ALLOW_BLOCKING=1 LTTNG_UST_REGISTER_TIMEOUT=10000
shift 2
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /dev/shm

control() {
    lttng --no-sessiond "$@"
}

# --background returns once the daemon is ready. The namespace has no group but root.
start_daemon() {
    lttng-sessiond --no-kernel --group root --background --pidfile "$LTTNG_HOME/pid"
    trap 'kill "$(<"$LTTNG_HOME/pid")"' EXIT
}

# Like a collector, the channel holds 32 MiB, notes the thread, and waits when it is full.
start_session() {
    control create bench --output "$LTTNG_HOME/trace"
    control enable-channel --userspace --subbuf-size 4M --num-subbuf 8 --blocking-timeout inf pairs
    control add-context --userspace --channel pairs --type vtid
    control enable-event --userspace --channel pairs 'bench:*'
    control start
}

start_daemon
start_session >/dev/null
"$@"
start=$(date +%s%N)
control stop >/dev/null
echo "drain $(($(date +%s%N) - start))"
control --mi xml list bench | sed -n 's|.*<discarded_events>\([0-9]*\)<.*|discarded \1\n|p'
control destroy >/dev/null
