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

for library in libtldecode libtldecode-trace; do
    echo "  SYMBOLS  $library"
    sh "$1/tests/abi/declared.sh" $library >"$scratch/declared"

    # Linking from C++ catches a function that is not extern "C".
    {
        (cd "$1/include" && printf '#include <%s>\n' tldecode/*.h)
        awk '{ print "auto *use_" $1 " = &" $1 ";" }' "$scratch/declared"
        echo 'int main() {}'
    } >"$scratch/symbols.cc"
    flags=$($PKG_CONFIG --cflags --libs $library)
    ${CXX:-c++} -std=c++11 -o "$scratch/symbols" "$scratch/symbols.cc" $flags

    # A shared library exports all that is declared, under its version, and nothing else.
    [ -e "$libdir/$library.so" ] || continue
    ${NM:-nm} --dynamic --defined-only --with-symbol-versions "$libdir/$library.so" |
        awk '$2 != "A" { sub(/@@/, " ", $3); print $3 }' | LC_ALL=C sort |
        diff -u "$scratch/declared" -
done

# An example's opening comment says which package it is built with.
for example in "$1"/examples/*.c; do
    echo "  EXAMPLE  ${example##*/}"
    package=$(sed -n 's/.*pkg-config --cflags --libs \([a-z-]*\).*/\1/p' "$example")
    flags=$($PKG_CONFIG --cflags --libs "$package")
    $CC -std=c11 $strict -pthread -o "$scratch/example" "$example" $flags -ldl -Wl,-rpath,"$libdir"
done
