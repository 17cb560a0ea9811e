#!/usr/bin/env bash
# usage: lint.sh check BUILD_FOLDER | lint.sh format
# Every linter runs even after one has failed, so that a single run shows all there is to fix.
set -uo pipefail
shopt -s globstar nullglob
cd "$(dirname "$0")/.." || exit

c_files=({include,src,tests,examples,bench}/**/*.[ch])
armnn_files=(tests/armnn/*.cpp)

lint_format() {
    clang-format --dry-run --Werror --ferror-limit=3 "${c_files[@]}" "${armnn_files[@]}"
}

lint_shell() {
    shellcheck --external-sources dev .ci/run src/tool/cli/completion/tldecode {scripts,tests,examples,bench}/**/*.sh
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

# Fails if a file in src/$1 includes from a folder other than its own and those that follow.
uses_only() {
    local IFS='|'
    ! grep -rn '#include "' "src/$1" | grep -vE "#include \"($*)/"
}

lint_layers() {
    local folder below=() status=0
    for folder in base wire model profile print; do
        uses_only "$folder" "${below[@]}" || status=1
        below+=("$folder")
    done
    uses_only trace "${below[@]}" || status=1
    uses_only io "${below[@]}" || status=1
    uses_only cli io "${below[@]}" || status=1
    ((status == 0)) || echo "these includes run the wrong way: see docs/architecture.md"
    return "$status"
}

lint_tidy() {
    printf '%s\n' "${c_files[@]}" | grep '\.c$' |
        xargs -P "$(nproc)" -I FILE clang-tidy --quiet FILE -- -std=c11 -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=20000 \
            -include "$build/config.h" -Iinclude -Isrc -Isrc/lib -Isrc/tool -Ibench -Itests/unit -isystem "$(pkg-config --variable=includedir json-c)/json-c" -DCAPTURES='"captures"'
}

lint_tidy_armnn() {
    if ! grep -q '^#define HAVE_ARMNN ' "$build/config.h"; then
        echo "lint: skipped, for want of Arm NN" >&2
        return
    fi
    clang-tidy --quiet --header-filter=tests/armnn/ "${armnn_files[@]}" -- -std=c++14 -fno-caret-diagnostics
}

if [[ $1 == format ]]; then
    exec clang-format -i "${c_files[@]}" "${armnn_files[@]}"
fi

build=$2
failed=()
for linter in format shell python manuals test_list layers tidy tidy_armnn; do
    echo "lint: $linter" >&2
    "lint_$linter" || failed+=("$linter")
done
if ((${#failed[@]} > 0)); then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
