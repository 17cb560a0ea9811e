#!/usr/bin/env bash
# usage: abi.sh [--update]
# Holds both libraries to interface.txt, a list of facts that built programs rely on. A fact
# that no longer holds is a break; a new one is not.
#
# The facts come from the public headers and the version scripts, so nothing private gets in and
# the libraries need not be built. tests/installed.sh checks that they export just what is declared.
set -euo pipefail
cd "$(dirname "$0")/../.."
export LC_ALL=C

record=tests/abi/interface.txt
headers=(include/tldecode/*.h)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A program whose debugging information has every public type, and the type of every symbol.
write_probe() {
    printf '#include <%s>\n' "${headers[@]#include/}"
    awk '{ print "__typeof__(" $1 ") *probe_" $1 ";" }' "$scratch/exports"
    # abidw overlooks a type that nothing uses, such as an enum of flags.
    cc -Iinclude -E -P "${headers[@]}" | grep -oE '\b(struct|enum) tld_\w+' | sort -u |
        awk '{ print $0 " *use_" $2 ";" }'
}

list_facts() {
    tests/abi/declared.sh libtldecode >"$scratch/exports"
    tests/abi/declared.sh libtldecode-trace >>"$scratch/exports"
    write_probe >"$scratch/probe.c"
    cc -std=c11 -Iinclude -g -fno-eliminate-unused-debug-types -shared -fPIC \
        -o "$scratch/probe.so" "$scratch/probe.c"
    abidw --load-all-types "$scratch/probe.so" | python3 -B tests/abi/abi.py "${headers[@]}"
    awk '{ print "export " $1 ": " $2 }' "$scratch/exports"
    cc -std=c11 -Iinclude -E -dM "$scratch/probe.c" |
        sed -n '/VERSION/d; s/^#define \(TLD_\w*\) \(.*\)/constant \1: \2/p'
}

if [[ $(getconf LONG_BIT) != 64 ]]; then
    echo "abi: skipped, since the record has the layouts of 64-bit machines" >&2
    exit
fi

list_facts | sort -u >"$scratch/facts"
if [[ ${1-} == --update ]]; then
    cp "$scratch/facts" "$record"
    exit
fi

comm -23 <(sort "$record") "$scratch/facts" | sed 's/^/- /' >"$scratch/lost"
comm -13 <(sort "$record") "$scratch/facts" | sed 's/^/+ /' >"$scratch/new"
sort -k 2 "$scratch/lost" "$scratch/new"
if [[ -s $scratch/lost ]]; then
    echo "abi: broken. Restore the lines marked -, or raise the soname and run ./dev abi --update" >&2
    exit 1
elif [[ -s $scratch/new ]]; then
    echo "abi: compatible. To promise the additions, run ./dev abi --update" >&2
else
    echo "abi: unchanged" >&2
fi
