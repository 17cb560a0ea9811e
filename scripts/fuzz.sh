# shellcheck shell=bash disable=SC2154 # ./dev sets root and build.
# Building and running the libFuzzer targets, for ./dev.

fuzz_targets=(parser profile input reassembly json chrome compute_library streamline)
# The runs of the short, seeded pass: some seconds for each target.
declare -A fuzz_runs=([parser]=3000 [profile]=3000 [input]=4000 [reassembly]=20000 [json]=4000
    [chrome]=4000 [compute_library]=10000 [streamline]=4000)

build_fuzzers() {
    configure_in "$1" --enable-werror CC=clang \
        CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
    quietly make_in "$1" "${fuzz_targets[@]/#/tests/fuzz/}"
}

seed_parser() {
    local capture
    for capture in "$root"/captures/{armnn-*,damaged}/*.bin; do
        cp "$capture" "$1/$(basename "$(dirname "$capture")")-${capture##*/}"
    done
    cat "$root"/captures/armnn-20.0[28]/tiny.bin >"$1/joined.bin"
}

seed_profile() {
    seed_parser "$1"
}

seed_input() {
    local capture packer
    cp "$root"/captures/pcap/*.pcap* "$root"/captures/cases/*.{json,log,txt} "$1"
    for capture in "$root"/captures/{armnn-20.08/tiny.bin,pcap/ethernet-ipv4.pcap}; do
        for packer in gzip xz zstd; do
            # In two members.
            { head -c 1000 "$capture" | "$packer" && tail -c +1001 "$capture" | "$packer"; } \
                >"$1/${capture##*/}.$packer"
        done
    done
}

seed_json() {
    cp "$root"/captures/cases/*.{json,log,txt} "$root"/captures/json/*.json "$1"
}

seed_compute_library() {
    cp "$root"/captures/compute-library/* "$1"
}

seed_chrome() {
    cp "$root"/captures/cases/*.chrome.json "$1"
}

seed_streamline() {
    local capture=$root/captures/streamline/gator-9.7/two-apps.apc data
    for data in "$root"/captures/streamline/*/*.apc/0000000000; do
        head -c 12000 "$data" >"$1/$(basename "$(dirname "$data")")"
    done
    cp "$capture.zip" "$1"
    # Its first frames hold the summary, and its last ones counters.
    { cat "$capture/captured.xml" && printf '\f' && cat "$capture/events.xml" && printf '\f' &&
        head -c 1546 "$capture/0000000000" && tail -c 10093 "$capture/0000000000"; } >"$1/parts"
}

# Any bytes are a list of segments.
seed_reassembly() {
    head -c 300 "$root/captures/armnn-20.08/tiny.bin" >"$1/segments"
}

# usage: fuzz_in FOLDER TARGET [SECONDS]
# A timed run keeps its corpus for the next; the seeded one starts afresh, so that it repeats.
fuzz_in() {
    local folder=$1 target=$2 corpus=$1/corpus/$2 log=$1/$2.log
    local fuzzer=$folder/tests/fuzz/$target regressions=("$root/tests/fuzz/regressions/$target"-*)
    local options=(-max_total_time="${3-}")
    if (($# < 3)); then
        corpus+=-seeded
        options=(-seed=1 -runs="${fuzz_runs[$target]}")
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus"
    "seed_$target" "$corpus"
    # libFuzzer runs all of its corpus first.
    [[ ! -e ${regressions[0]} ]] || cp "${regressions[@]}" "$corpus"

    if ! "$fuzzer" "${options[@]}" -max_len=16384 -timeout=20 -artifact_prefix="$folder/$target-" \
        "$corpus" &>"$log"; then
        tail -n 60 "$log" >&2
        say "$target failed; once it is mended, keep the input in tests/fuzz/regressions/"
        return 1
    fi
    echo "$target: $(tail -n 1 "$log")"
}
