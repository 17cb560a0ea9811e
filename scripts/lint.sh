#!/usr/bin/env bash
# usage: lint.sh check BUILD_FOLDER [LINTER...] | lint.sh format
# The folder holds a static build of the tool and the libraries, for its objects and generated files.
# Every linter runs even after one has failed, so that a single run shows all there is to fix.
set -uo pipefail
shopt -s globstar nullglob
cd "$(dirname "$0")/.." || exit

c_files=({include,src,tests,examples,bench}/**/*.[ch])
armnn_files=({src/preload,tests/armnn}/*.[ch]pp)
linters=(format shell python manuals test_list test_imports layers circles reach silence tidy
    tidy_armnn)

# shellcheck source=scripts/structure.sh
. scripts/structure.sh

lint_format() {
    clang-format --dry-run --Werror --ferror-limit=3 "${c_files[@]}" "${armnn_files[@]}"
}

lint_shell() {
    shellcheck --external-sources dev .ci/run src/tool/cli/completion/tldecode \
        {scripts,tests,examples,bench}/**/*.sh
}

lint_python() {
    mypy --strict --no-error-summary --cache-dir "$build/mypy" {bench,scripts,tests/abi}/**/*.py
}

lint_manuals() {
    mandoc -T lint -W warning man/*.[1-9]
}

lint_test_list() {
    local file status=0
    for file in tests/cli/test_*.py; do
        grep -qF "$file" tests/cli/local.mk && continue
        echo "$file never runs: add it to tests/cli/local.mk"
        status=1
    done
    return "$status"
}

lint_tidy() {
    make -C "$build" --silent html-includes || return
    local flags=(-std=c11 -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=20000
        -include "$build/config.h" -I"$build" -Iinclude -Isrc -Isrc/lib -Isrc/tool -Ibench
        -Itests/unit -isystem "$(pkg-config --variable=includedir json-c)/json-c"
        -DCAPTURES='"captures"' -DPKGLIBDIR='"lib"')
    printf '%s\n' "${c_files[@]}" | grep '\.c$' | grep -vx src/preload/hooks.c |
        xargs -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- "${flags[@]}"
}

# The files that need Arm NN's headers.
lint_tidy_armnn() {
    if ! grep -q '^#define HAVE_ARMNN ' "$build/config.h"; then
        echo "lint: skipped, for want of Arm NN" >&2
        return
    fi
    local flags=(-fno-caret-diagnostics -include "$build/config.h" -Iinclude -Isrc -Isrc/lib) sources
    # shellcheck disable=SC2016 # make expands them.
    mapfile -t sources < <(make -s -C "$build" \
        --eval 'words: ; @printf "%s\n" $(adapter_sources) -- $(ARMNN_CPPFLAGS)' words)
    grep -q '^#define HAVE_ARMNN_STRATEGY ' "$build/config.h" && sources=(tests/armnn/mixed.cpp "${sources[@]}")
    clang-tidy --quiet src/preload/hooks.c -- -std=c11 "${flags[@]}" &&
        clang-tidy --quiet --header-filter='(src/preload|tests/armnn)/.*pp' tests/armnn/{chain,other,plain}.cpp \
            "${sources[@]}" -std=c++17 "${flags[@]}"
}

if [[ $1 == format ]]; then
    exec clang-format -i "${c_files[@]}" "${armnn_files[@]}"
fi

build=$2
(($# == 2)) || linters=("${@:3}")
failed=()
for linter in "${linters[@]}"; do
    echo "lint: $linter" >&2
    "lint_$linter" || failed+=("$linter")
done
if ((${#failed[@]} > 0)); then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
