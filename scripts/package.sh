#!/usr/bin/env bash
# usage: package.sh OUTPUT_FOLDER
# Takes the last commit down each road to a user: a clone, the tarball and the Debian packages. The
# tarball and the packages are left in the folder.
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "$0")")")
output=$(realpath -m "$1")
jobs=$(nproc)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"

say() {
    echo "package: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# usage: install_from SOURCE_FOLDER PREFIX
install_from() {
    (cd "$1" && quietly ./configure --prefix="$2" --disable-static --disable-dependency-tracking)
    quietly make_in "$1" install
}

# Uses what is installed under a prefix. Nothing that it was built from is there any more.
try_prefix() {
    local prefix=$1 capture=$root/captures/armnn-20.08/convnet.bin file
    [[ $("$prefix/bin/tldecode" report "$capture") == *conv1* ]] || die "the tool does not run"
    for file in "$scratch"/pristine/man/*.[1-9]; do
        [[ -s $prefix/share/man/man${file##*.}/${file##*/} ]] || die "${file##*/} was not installed"
    done
    [[ -s $prefix/share/bash-completion/completions/tldecode ]] || die "completion was not installed"

    # No Arm NN connects, so the recorder fails either way, but it must not be for want of a file.
    [[ $("$prefix/bin/tldecode" record --inject --socket "$scratch" -o "$scratch/none.bin" -- true 2>&1) != \
        *tldecode-preload.so* ]] || die "record --inject does not find its library"

    local -x CC=${CC:-cc} PKG_CONFIG=pkg-config PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    quietly sh "$scratch/pristine/tests/installed.sh" "$scratch/pristine"
    # shellcheck disable=SC2046,SC2086 # A compiler and its flags are lists of words.
    $CC -o "$scratch/layers" "$scratch/pristine/examples/layers.c" \
        $(pkg-config --cflags --libs libtldecode)
    [[ $(LD_LIBRARY_PATH=$prefix/lib "$scratch/layers" <"$capture") == *conv1* ]] ||
        die "examples/layers.c does not run"
}

# Also packs the tarball, which thus holds nothing uncommitted.
try_clone() {
    say "installing from a clone"
    quietly git clone "file://$root" "$scratch/clone"
    cp -R "$scratch/clone" "$scratch/pristine"
    quietly autoreconf --install "$scratch/clone"
    install_from "$scratch/clone" "$scratch/from-clone"
    quietly make_in "$scratch/clone" dist
    mv "$scratch"/clone/tldecode-*.tar.gz "$scratch"
    rm -rf "$scratch/clone"
    try_prefix "$scratch/from-clone"
}

unpack() {
    mkdir -p "$1"
    tar -xf "$scratch"/tldecode-*.tar.gz -C "$1" --strip-components=1
}

try_tarball() {
    say "installing from the tarball"
    unpack "$scratch/tarball"
    install_from "$scratch/tarball" "$scratch/from-tarball"
    rm -rf "$scratch/tarball"
    try_prefix "$scratch/from-tarball"
}

try_debs() {
    say "building the Debian packages"
    local source=$scratch/debs/source version
    version=$(dpkg-parsechangelog -l "$scratch/pristine/debian/changelog" -S Version)
    version=${version%-*}
    [[ -f $scratch/tldecode-$version.tar.gz ]] ||
        die "debian/changelog and configure.ac give different versions"
    unpack "$source"
    cp "$scratch/tldecode-$version.tar.gz" "$scratch/debs/tldecode_$version.orig.tar.gz"
    cp -R "$scratch/pristine/debian" "$source"
    # At this level, a symbol whose version debian/*.symbols lacks is an error too.
    (cd "$source" && DPKG_GENSYMBOLS_CHECK_LEVEL=4 quietly dpkg-buildpackage --no-sign)
    lintian --fail-on error "$scratch"/debs/*.changes || die "lintian found errors"
}

git -C "$root" diff --quiet HEAD || say "uncommitted changes are left out"
try_clone
try_tarball
try_debs
mkdir -p "$output"
cp "$scratch"/tldecode-*.tar.gz "$scratch"/debs/*.deb "$output"
say "the tarball and the packages are in $output"
