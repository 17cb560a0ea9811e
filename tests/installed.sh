#!/bin/sh
# usage: installed.sh SOURCE_FOLDER
# Uses the installed library as another project would: through pkg-config alone.
# shellcheck disable=SC2086 # Compilers and their flags are lists of words.
set -eu

strict='-Wall -Wextra -Wpedantic -Werror'
cflags=$($PKG_CONFIG --cflags libtldecode)
libs=$($PKG_CONFIG --libs libtldecode)
libdir=$($PKG_CONFIG --variable=libdir libtldecode)
includedir=$($PKG_CONFIG --variable=includedir libtldecode)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Going by the sources catches a header that was never installed.
for header in "$1"/include/tldecode/*.h; do
    echo "  HEADER   ${header##*/}"
    echo "#include <tldecode/${header##*/}>" >"$scratch/header.c"
    $CC -std=c11 $strict $cflags -fsyntax-only "$scratch/header.c"
    ${CXX:-c++} -std=c++11 $strict $cflags -fsyntax-only -x c++ "$scratch/header.c"
done

# Linking from C++ catches a function that is not exported, or is not extern "C".
echo "  SYMBOLS  libtldecode"
{
    echo '#include <tldecode/tldecode.h>'
    echo 'void (*functions[])() = {'
    $CC -E $cflags "$includedir/tldecode/tldecode.h" | grep -v '^typedef' |
        sed -n 's/.*\(tld_[a-z0-9_]*\)(.*/reinterpret_cast<void (*)()>(\1),/p'
    echo '}; int main() {}'
} >"$scratch/symbols.cc"
${CXX:-c++} $cflags -o "$scratch/symbols" "$scratch/symbols.cc" $libs

for example in "$1"/examples/*.c; do
    echo "  EXAMPLE  ${example##*/}"
    $CC -std=c11 $strict $cflags -o "$scratch/example" "$example" $libs -Wl,-rpath,"$libdir"
done
