# shellcheck shell=bash disable=SC2154 # ./dev sets root.
# Testing in a Debian 13 root, whose compiler, Python and Arm NN are newer, for ./dev.

# Where this machine's apt gets Debian itself, as opposed to its security updates or other software.
debian_mirror() {
    have_package_lists
    # shellcheck disable=SC2016 # apt expands it.
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# The root holds next to nothing, so that ./dev has to install all that it needs.
make_debian13() {
    local system=$1 mirror proxy
    [[ -d $system ]] && return
    need mmdebstrap debian-archive-keyring
    mirror=$(debian_mirror)
    [[ $mirror ]] || die "apt has no Debian mirror among its sources"
    proxy=$(apt-config dump Acquire::http Acquire::https)
    say "making a Debian 13 root in $system"
    mkdir -p "$(dirname "$system")"
    as_root rm -rf --one-file-system "$system.part"
    as_root unshare --mount mmdebstrap --quiet --variant=minbase ${proxy:+"--aptopt=$proxy"} \
        trixie "$system.part" "$mirror" || die "mmdebstrap failed"
    as_root mv "$system.part" "$system"
}

# A copy, because configure and the makefiles are generated in the source, by the root's own tools.
copy_source_into() {
    as_root rm -rf "$1/source"
    as_root mkdir "$1/source"
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null --files-from=- --ignore-failed-read -c | as_root tar -C "$1/source" -x
}

# usage: run_in SYSTEM COMMAND...
# Its mounts and processes end with the command.
run_in() {
    # shellcheck disable=SC2016 # The inner shell expands it.
    as_root unshare --mount --pid --kill-child sh -ec '
        cd "$0"
        mount --rbind /dev dev
        mount -t proc proc proc
        cp /etc/resolv.conf /etc/hosts etc
        exec chroot . env -i -C /source HOME=/root PATH=/usr/sbin:/usr/bin TLD_BUILD=/build "$@"
    ' "$@"
}

# usage: test_in_debian13 SYSTEM [TEST...]
test_in_debian13() {
    local system=$1 results=$1/build/tests/cli name
    shift
    make_debian13 "$system"
    copy_source_into "$system"
    as_root rm -f "$results"/test_{armnn,inject}.trs
    run_in "$system" ./dev test "$@"
    for name in test_armnn test_inject; do
        [[ $# -eq 0 || $* == *$name.py* ]] || continue
        if ! grep -q '^:test-result: PASS' "$results/$name.trs" ||
            grep -q '^:test-result: SKIP' "$results/$name.trs"; then
            die "the Arm NN tests were skipped; $results/$name.log says why"
        fi
    done
}
