#!/bin/sh
# usage: installed.sh SOURCE_FOLDER
# Uses the installed library as another project would: through pkg-config alone.
# shellcheck disable=SC2086 # Compilers and their flags are lists of words.
set -eu

strict='-Wall -Wextra -Wpedantic -Werror'
cflags=$($PKG_CONFIG --cflags libtldecode)
libdir=$($PKG_CONFIG --variable=libdir libtldecode)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Going by the sources catches a header that was never installed.
for header in "$1"/include/tldecode/*.h; do
    echo "  HEADER   ${header##*/}"
    echo "#include <tldecode/${header##*/}>" >"$scratch/header.c"
    $CC -std=c11 $strict $cflags -fsyntax-only "$scratch/header.c"
    ${CXX:-c++} -std=c++11 $strict $cflags -fsyntax-only -x c++ "$scratch/header.c"
done

# usage: link_exports PACKAGE HEADER...
# Linking from C++ catches a function that is not exported, or is not extern "C".
link_exports() {
    echo "  SYMBOLS  $1"
    flags=$($PKG_CONFIG --cflags --libs "$1")
    shift
    printf '#include <tldecode/%s>\n' "$@" >"$scratch/headers.c"
    {
        cat "$scratch/headers.c"
        echo 'void (*functions[])() = {'
        $CC -E $cflags "$scratch/headers.c" | grep -v '^typedef' |
            sed -n 's/.*\(tld_[a-z0-9_]*\)(.*/reinterpret_cast<void (*)()>(\1),/p'
        echo '}; int main() {}'
    } >"$scratch/symbols.cc"
    ${CXX:-c++} -o "$scratch/symbols" "$scratch/symbols.cc" $flags
}

link_exports libtldecode tldecode.h
link_exports libtldecode-trace trace.h profiler.h

# An example's opening comment says which package it is built with.
for example in "$1"/examples/*.c; do
    echo "  EXAMPLE  ${example##*/}"
    package=$(sed -n 's/.*pkg-config --cflags --libs \([a-z-]*\).*/\1/p' "$example")
    flags=$($PKG_CONFIG --cflags --libs "$package")
    $CC -std=c11 $strict -pthread -o "$scratch/example" "$example" $flags -ldl -Wl,-rpath,"$libdir"
done
