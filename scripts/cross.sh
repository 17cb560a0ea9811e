# shellcheck shell=bash disable=SC2034,SC2154 # ./dev sets build, and reads cross_targets.
# Building for other processors and testing under qemu-user, for ./dev.

cross_targets=(aarch64 armhf s390x)
declare -A cross_triplet=([aarch64]=aarch64-linux-gnu [armhf]=arm-linux-gnueabihf
    [s390x]=s390x-linux-gnu [x86-64]=x86_64-linux-gnu)
declare -A cross_debian=([aarch64]=arm64 [armhf]=armhf [s390x]=s390x [x86-64]=amd64)
declare -A cross_emulator=([aarch64]=qemu-aarch64 [armhf]=qemu-arm [s390x]=qemu-s390x
    [x86-64]=qemu-x86_64)

# Emulation is slow, so a target adds to these only what its word size or byte order endangers.
cross_tests=(tests/unit/unit tests/cli/test_golden.py)
declare -A cross_extra_test=([armhf]=tests/cli/test_large.py [s390x]=tests/cli/test_pcap.py)

# The target that this machine is, if it is one.
native_target() {
    local target
    for target in "${!cross_debian[@]}"; do
        [[ ${cross_debian[$target]} != "$(dpkg --print-architecture)" ]] || echo "$target"
    done
}

# usage: apart_apt_get STATE_FOLDER ARGUMENT...
# Reads the machine's sources, and leaves its architectures, lists and packages as they are.
apart_apt_get() {
    apt-get -qq -o Acquire::Languages=none -o Dir::State="$1" -o Dir::State::status=/dev/null \
        -o Dir::Cache="$1" -o Debug::NoLocking=true "${@:2}"
}

# usage: foreign_apt_get STATE_FOLDER DEBIAN_ARCHITECTURE ARGUMENT...
foreign_apt_get() {
    apart_apt_get "$1" -o APT::Architecture="$2" -o APT::Architectures="$2" "${@:3}"
}

# An absolute link would lead out of the sysroot, to this machine's own libraries.
confine_links() {
    local link
    find "$1" -type l -lname '/*' | while read -r link; do
        ln -sfnr "$1$(readlink "$link")" "$link"
    done
}

# usage: unpack_sysroot FOLDER DEBIAN_ARCHITECTURE PACKAGE...
unpack_sysroot() {
    local sysroot=$1 state=$1-apt architecture=$2 archive
    shift 2
    [[ -f $sysroot/dev-packages && $(<"$sysroot/dev-packages") == "$*" ]] && return
    say "fetching the libraries for $architecture"
    rm -rf "$sysroot" "$state"
    mkdir -p "$sysroot" "$state"/{lists,archives}/partial
    # One source without this architecture fails the update, though the others may have it.
    foreign_apt_get "$state" "$architecture" update || true
    quietly foreign_apt_get "$state" "$architecture" install --download-only \
        --no-install-recommends "$@"
    for archive in "$state"/archives/*.deb; do
        dpkg-deb --extract "$archive" "$sysroot"
    done
    confine_links "$sysroot"
    rm -rf "$state"
    echo "$*" >"$sysroot/dev-packages"
}

# usage: configure_for TARGET FOLDER SYSROOT
configure_for() {
    local triplet=${cross_triplet[$1]} sysroot=$3
    # Exported, because configure does not record it for the times that make runs it again.
    export PKG_CONFIG_SYSROOT_DIR=$sysroot
    configure_strictly_in "$2" --build="$(gcc -dumpmachine)" --host="$triplet" \
        CC="$triplet-gcc --sysroot=$sysroot" PKG_CONFIG=pkg-config \
        PKG_CONFIG_LIBDIR="$sysroot/usr/lib/$triplet/pkgconfig:$sysroot/usr/share/pkgconfig"
}

# A subshell, so that the target's environment ends with it.
cross_test() (
    local target=$1 folder=$build/cross/$1
    local sysroot=$folder/sysroot emulator=${cross_emulator[$target]}
    need qemu-user "gcc-${cross_triplet[$target]}" "libc6-dev-${cross_debian[$target]}-cross"
    unpack_sysroot "$sysroot" "${cross_debian[$target]}" check "${library_packages[@]}"
    configure_for "$target" "$folder" "$sysroot"

    printf '#!/bin/sh\nexec %s %q "$@"\n' "$emulator" "$folder/tldecode" >"$folder/emulated"
    chmod +x "$folder/emulated"
    say "building for $target, and testing under $emulator"
    export QEMU_LD_PREFIX=$sysroot LOG_COMPILER=$emulator
    # In a process of its own, each unit test would have the emulator translate the code anew.
    export CK_FORK=no
    export TESTS_ENVIRONMENT="TLDECODE='$folder/emulated'"
    test_in "$folder" "${cross_tests[@]}" ${cross_extra_test[$target]+"${cross_extra_test[$target]}"}
)
