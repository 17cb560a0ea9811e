#!/bin/sh
# usage: declared.sh libtldecode | libtldecode-trace
# Prints what the public headers promise that a library exports: a symbol and its version a line.
# libtldecode has what tldecode.h declares, and libtldecode-trace what the other headers add.
set -eu
cd "$(dirname "$0")/../.."
export LC_ALL=C

# The functions and variables that some headers declare. Inline functions are not exported.
symbols_in() {
    # shellcheck disable=SC2086 # A compiler is a list of words.
    printf '#include "%s"\n' "$@" | ${CC:-cc} -Iinclude -E -P - |
        awk -v RS=';' '!/(^|[^a-z_])(typedef|static)[^a-z_]/ &&
            (match($0, /tld_[a-z0-9_]+\(/) || /extern/ && match($0, /tld_[a-z0-9_]+$/)) {
                name = substr($0, RSTART, RLENGTH)
                sub(/\(/, "", name)
                print name
            }' | sort -u
}

# Adds the version that a version script gives to each symbol.
versioned_by() {
    sed "s/\$/ $(awk '$2 == "{" { print $1 }' "$1")/"
}

core=$(symbols_in include/tldecode/tldecode.h)
case $1 in
libtldecode)
    echo "$core" | versioned_by src/lib/libtldecode.sym
    ;;
libtldecode-trace)
    symbols_in include/tldecode/*.h | grep -vxF "$core" |
        versioned_by src/trace/libtldecode-trace.sym
    ;;
*)
    echo "declared.sh: no such library: $1" >&2
    exit 2
    ;;
esac
