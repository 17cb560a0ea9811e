# shellcheck shell=bash disable=SC2154 # lint.sh sets build.
# The lints that hold the source to the shape in docs/architecture.md. Each prints what it finds.

library_layers=(lib/{base,wire,model,profile,graph,table})
tool_layers=(tool/{base,input,import,compare,outline,check,follow,load,cut,record,top,tables,export,cli})

# Whether one layer may use another. In the main, each may use those before it.
may_use() {
    local user=$1 used=$2 order=("${library_layers[@]}" common "${tool_layers[@]}")
    case $user in
    lib/table) order=(lib/base lib/table) ;;
    trace) order=("${library_layers[@]}" common trace) ;;
    preload) order=(lib/base common preload) ;;
    esac
    local in_order=" $used (.* )?$user "
    [[ $user == "$used" || " ${order[*]} " =~ $in_order ]]
}

# Reads lines of a file, a verb and another file, and prints those that go against the layers.
against_the_layers() {
    local user verb used rest layer='^src/((lib|tool)/[^/]+|[^/]+)' user_layer
    while read -r user verb used rest; do
        [[ $user =~ $layer ]] && user_layer=${BASH_REMATCH[1]} &&
            [[ $used =~ $layer ]] && may_use "$user_layer" "${BASH_REMATCH[1]}" ||
            echo "$user $verb $used${rest:+ $rest}"
    done
}

# Prints "FILE includes HEADER" for each header of src/, looked for as the compiler does.
includes() {
    local file name folder
    grep -rE '^\s*#\s*include' src --include='*.[ch]' | sed -E 's/:[^"<]*["<]([^">]*).*/ \1/' |
        while read -r file name; do
            for folder in "${file%/*}" . src src/lib src/tool; do
                [[ -f $folder/$name ]] || continue
                echo "$file includes $(realpath --relative-to=. "$folder/$name")"
                break
            done
        done
}

# Prints "SOURCE SYMBOL TYPE" for the objects in some Makefile variables. U is the type of a use.
# Asking make keeps out the objects of sources that are gone.
symbols() {
    local objects
    objects=$(make -s -C "$build" --eval "objects: ; @echo $(printf "\$(%s_OBJECTS) " "$@")" objects)
    # shellcheck disable=SC2086 # A list of words.
    (cd "$build" && nm --portability --print-file-name --extern-only ${objects//.lo/.o}) |
        sed -E 's|/[^/ ]*-([^/ ]*\.o:)|/\1|; s|\.o:|.c|'
}

all_symbols() {
    symbols libcore_la libtldecode_trace_la libengines_a tldecode
}

# Turns symbols into lines of "SOURCE uses SOURCE for SYMBOL", one for each pair of sources.
uses() {
    awk '$3 == "U" { used[$1, $2] } $3 != "U" { home[$2] = $1 }
         END {
             for (use in used) {
                 split(use, part, SUBSEP)
                 if (part[2] in home)
                     print part[1], "uses", home[part[2]], "for", part[2]
             }
         }' | sort | sort --stable --unique --key=1,3
}

# Passes on the findings that it reads, and fails with a piece of advice if there are any.
none_or() {
    grep . || return 0
    echo "$1"
    return 1
}

lint_layers() {
    { includes && all_symbols | uses; } | against_the_layers |
        none_or "these run against the layers: see docs/architecture.md"
}

# The files of lib/wire may call each other, so they count as one.
lint_circles() {
    all_symbols | uses | sed -E 's|src/lib/wire/[^ ]*|src/lib/wire|g' | cut -d ' ' -f 1,3 |
        { LC_ALL=C tsort >/dev/null || true; } 2>&1 | sed 's/^tsort: -: .*/a circle:/; s/^tsort:/ /' |
        none_or "regroup these files, so that calls run one way"
}

lint_reach() {
    local library
    library=$(symbols libcore_la) || return
    awk 'function reach(file,    next_files, count) {
             if (file in reached)
                 return
             reached[file]
             for (count = split(used[file], next_files); count > 0; count--)
                 reach(next_files[count])
         }
         FILENAME == ARGV[1] { public[$1] }
         FILENAME == ARGV[2] { used[$1] = used[$1] " " $3 }
         FILENAME == ARGV[3] { files[$1]; if ($3 != "U" && $2 in public) reach($1) }
         END { for (file in files) if (!(file in reached)) print file }' \
        <(tests/abi/declared.sh libtldecode) <(uses <<<"$library") <(echo "$library") | sort |
        none_or "no public function reaches these: move them out of src/lib"
}

lint_silence() {
    local ends='_?exit|_Exit|quick_exit|v?errx?|error'
    local prints='(__)?v?printf(_chk)?|puts|putchar|perror|v?warnx?|stdout|stderr'
    all_symbols | awk -v banned="^($ends|$prints)\$" \
        '$1 !~ "^src/tool/cli/" && $3 == "U" && $2 ~ banned { print $1, "uses", $2 }' |
        none_or "only src/tool/cli may print or exit"
}

lint_test_imports() {
    { grep -nE '^\s*(from\s+\S*\btest_|import\s.*\btest_)' tests/**/*.py || true; } |
        none_or "tests do not import each other: move what they share to a helper module"
}
