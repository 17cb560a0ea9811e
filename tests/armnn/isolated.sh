#!/bin/sh
# usage: isolated.sh tldecode record ... -- APPLICATION
# Keeps an Arm NN application from meeting any recorder but its own. It always connects to the same
# abstract socket, of which each network namespace has one.

for flags in -n -rn; do
    if unshare "$flags" true 2>/dev/null; then
        exec unshare "$flags" "$@"
    fi
done

# Failing that, a free socket will do: the recorder takes it before it starts the application.
if grep -qa @gatord_namespace /proc/net/unix; then
    echo "another recorder is running, and network namespaces are not allowed" >&2
    exit 77
fi
exec "$@"
