# shellcheck shell=bash disable=SC2034,SC2154 # ./dev sets build, and reads the lists below.
# Building with musl, for ./dev: as on Alpine, and as one static program for any board.
#
# A static program made with glibc would still load the board's own files for iconv, locales and
# host names. With musl it needs only the kernel. Debian has musl but no libraries for it, so those
# are built from Debian's source packages, once for each target.

static_targets=(aarch64 armhf x86-64)

# Debian's libgcc chooses among Arm's atomic instructions by a call that only glibc exports.
declare -A musl_options=([aarch64]=-mno-outline-atomics)

# Those that lean most on the C library: for text, numbers, sockets, signals, threads and dlopen().
musl_tests=(tests/unit/unit
    tests/cli/test_{chrome,compute_library,dlopen,golden,json,record,trace}.py)

# Source packages, each with a function install_NAME. SQLite and libarchive take longer to build
# than all of these together, and serve nothing that is done on a board.
musl_libraries=(expat json-c libpcap libzstd xz-utils zlib)

# Each of these runs in a copy of its source, with CC, CFLAGS, triplet and prefix set.

install_with_cmake() {
    quietly cmake -B built -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
    quietly make_in built install
}

configure_library() {
    quietly ./configure --build="$(gcc -dumpmachine)" --host="$triplet" --prefix="$prefix" \
        --disable-shared "$@"
}

install_check() {
    # Debian's patches leave its generated files looking out of date.
    quietly autoreconf --force --install
    configure_library --disable-subunit --disable-build-docs
    quietly make_in . install SUBDIRS='lib src'
    # Debian's check.pc names a second copy, which only Debian's own rules build.
    ln -sf libcheck.a "$prefix/lib/libcheck_pic.a"
}

install_expat() {
    install_with_cmake -S expat -DEXPAT_DTD=OFF -DEXPAT_BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}=OFF
}

install_json-c() {
    install_with_cmake -S . -DDISABLE_WERROR=ON -DBUILD_APPS=OFF
}

install_libpcap() {
    configure_library --with-pcap=null --without-libnl --disable-{bluetooth,dbus,rdma}
    quietly make_in . install
}

install_libzstd() {
    quietly make_in lib install-{includes,pc,static} PREFIX="$prefix" ZSTD_LEGACY_SUPPORT=0 \
        ZSTD_LIB_{COMPRESSION,DEPRECATED,DICTBUILDER}=0
}

install_xz-utils() {
    configure_library --disable-{encoders,nls,threads}
    quietly make_in src/liblzma install
}

install_zlib() {
    quietly ./configure --static --prefix="$prefix"
    quietly make_in . install
}

# The deb-src lines of this machine's distribution, as of its last point release.
source_list() {
    have_package_lists
    # shellcheck disable=SC2016 # apt expands them.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' \
        "Label: $(dpkg-vendor --query Vendor)" | sort -u
}

# usage: fetch_source FOLDER PACKAGE
# Leaves it in FOLDER/PACKAGE, and this machine's sources and lists as they are.
fetch_source() {
    local state=$1/apt
    local apt=(apart_apt_get "$state" -o Dir::Etc::SourceList="$state/sources.list"
        -o Dir::Etc::SourceParts=/dev/null)
    [[ -d $1/$2 ]] && return
    if [[ ! -f $state/updated ]]; then
        mkdir -p "$state"/{lists,archives}/partial
        source_list >"$state/sources.list"
        quietly "${apt[@]}" update
        touch "$state/updated"
    fi
    rm -rf "$state/download"
    mkdir "$state/download"
    (cd "$state/download" && quietly "${apt[@]}" source --only-source "$2")
    mv "$state"/download/*/ "$1/$2"
}

# usage: add_library SYSROOT PACKAGE
add_library() (
    local prefix=$1/usr/local work=$1/usr/src/$2
    [[ -f $work.installed ]] && return
    say "building $2 with musl for $target"
    fetch_source "$build/musl/sources" "$2"
    rm -rf "$work"
    mkdir -p "$1/usr/src"
    cp -a "$build/musl/sources/$2" "$work"
    export CC CFLAGS=-O2 AR=$triplet-ar RANLIB=$triplet-ranlib PKG_CONFIG_LIBDIR=/dev/null
    (cd "$work" && "install_$2")
    rm -rf "$work"
    touch "$work.installed"
)

# usage: make_musl_sysroot TARGET SYSROOT
# musl's specs file points the target's gcc away from glibc. The copy points it into the sysroot.
make_musl_sysroot() {
    local triplet=${cross_triplet[$1]} sysroot=$2 include=$2/usr/local/include
    local libc=lib/${triplet/gnu/musl}/libc.so
    unpack_sysroot "$sysroot" "${cross_debian[$1]}" linux-libc-dev musl-dev
    [[ -x $sysroot/musl-gcc ]] && return
    mkdir -p "$include"
    ln -sfr "$sysroot"/usr/include/{linux,asm-generic,"$triplet"/asm} "$include"
    # Debian 12 puts the shared library in /lib, and counts on that being /usr/lib.
    [[ -f $sysroot/usr/$libc ]] || ln -sfr "$sysroot/$libc" "$sysroot/usr/$libc"
    sed -E -e "s#(-isystem )/usr/include/[^ ]*#\1$include &#" \
        -e "s#( |-L)/usr/#\1$sysroot/usr/#g" \
        -e "s#/lib/ld-musl[^ ]*#$(find "$sysroot" -name 'ld-musl-*.so.1')#" \
        "$sysroot"/usr/lib/*/musl-gcc.specs >"$sysroot/gcc.specs"
    # If the option were in CC, libtool would repeat it, which gcc refuses.
    printf '#!/bin/sh\nexec %s -specs=%q %s "$@"\n' "$triplet-gcc" "$sysroot/gcc.specs" \
        "${musl_options[$1]-}" >"$sysroot/musl-gcc"
    chmod +x "$sysroot/musl-gcc"
}

# usage: configure_with_musl TARGET [SOURCE_PACKAGE...]
configure_with_musl() {
    local target=$1 triplet=${cross_triplet[$1]} folder=$build/musl/$1 library
    local sysroot=$folder/sysroot
    local CC=$sysroot/musl-gcc libraries=("${musl_libraries[@]}" "${@:2}")
    [[ $target == "$(native_target)" ]] || need qemu-user "gcc-${triplet/_/-}"
    make_musl_sysroot "$target" "$sysroot"
    for library in "${libraries[@]}"; do
        add_library "$sysroot" "$library"
    done
    configure_in "$folder" --build="$(gcc -dumpmachine)" --host="${triplet/gnu/musl}" \
        --enable-{shared,werror} --disable-static --without-{armnn,libarchive,sqlite3} \
        CC="$CC" CFLAGS=-O2 CXX=no AR="$triplet-ar" RANLIB="$triplet-ranlib" \
        PKG_CONFIG=pkg-config PKG_CONFIG_LIBDIR="$sysroot/usr/local/lib/pkgconfig"
}

# Only a program that has passed its tests is put where the user is told to look.
make_static() {
    local target=$1 folder=$build/musl/$1 program=$build/static/$1/tldecode emulator=
    [[ $target == "$(native_target)" ]] || emulator=${cross_emulator[$target]}
    rm -f "$program"
    configure_with_musl "$target"
    say "building for $target${emulator:+", and testing under $emulator"}"
    quietly make_in "$folder" tldecode-static
    TLD_STATIC=$folder/tldecode-static TLD_EMULATOR=$emulator \
        "$root/tests/armnn/isolated.sh" python3 -B "$root/tests/cli/test_static.py"
    install -D "$folder/tldecode-static" "$program"
    echo "$program"
}
