/* The command line. A mistake in it ends the program with a message that says what is right. */
#ifndef TLD_CLI_OPTIONS_H
#define TLD_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* Each row is an id, a name, a letter or 0, the argument's name or NULL, and the help. */
#define OPTIONS(X)                                                                                 \
    X(FORMAT, "format", 'f', "FORMAT", "the output's format")                                      \
    X(TABLE, "table", 't', "NAME,...", "which tables")                                             \
    X(COLUMNS, "columns", 'c', "NAME,...", "which columns, in that order")                         \
    X(WHERE, "where", 0, "'COLUMN OP VALUE'", "keep these rows; OP is = != < <= > >= or ~")        \
    X(SORT, "sort", 0, "[-]COLUMN", "sort the rows; - puts the largest first")                     \
    X(LIMIT, "limit", 0, "N", "at most N rows a table, or entries of a dump")                      \
    X(NO_HEADER, "no-header", 0, NULL, "print no header line")                                     \
    X(VERBATIM, "verbatim", 0, NULL, "do not guard csv and tsv against formulas")                  \
    X(GUID, "guid", 0, "GUID", "only what is about this entity; its name will do")                 \
    X(NORMALIZE, "normalize", 0, NULL, "replace what varies between runs by stable values")        \
    X(HEX, "hex", 0, NULL, "show each field's bytes, and those that were skipped")                 \
    X(FROM, "from", 0, "OFFSET", "start at this offset in the stream")                             \
    X(TO, "to", 0, "OFFSET", "stop after this offset in the stream")                               \
    X(INFERENCES, "inferences", 0, "A-B", "which inferences of each network, from 1")              \
    X(ANONYMIZE, "anonymize", 0, NULL, "replace the names of layers, regions and the process")     \
    X(SKIP, "skip", 0, "N", "leave out the first N inferences, as warm-up")                        \
    X(DETAILS, "details", 0, "FILE", "add a JSON profile's operators, shapes and kernels")         \
    X(STRICT, "strict", 0, NULL, "fail on warnings too")                                           \
    X(IGNORE, "ignore", 0, "RULE,...", "drop the problems of these rules")                         \
    X(MIN_INFERENCES, "min-inferences", 0, "N", "require N finished inferences")                   \
    X(EXPECT, "expect", 0, "FILE", "require the networks of this outline")                         \
    X(BUDGET, "budget", 0, "'GLOB:STAT<TIME'", "limit a statistic of layers or of @inference")     \
    X(THRESHOLD, "threshold", 0, "PERCENT", "the least change that counts (15)")                   \
    X(FAIL_ON, "fail-on", 0, "WHAT,...", "structure, layer, overall, inconclusive (all)")          \
    X(RUN, "run", 0, NULL, "BASE and NEW are shell commands, to record in turn")                   \
    X(MAX_RUNS, "max-runs", 0, "N", "with --run, record each at most N times (12)")                \
    X(KEEP, "keep", 0, "FOLDER", "with --run, keep the captures there")                            \
    X(INJECT, "inject", 0, NULL, "turn profiling on in a command that does not")                   \
    X(INTERVAL, "interval", 0, "TIME", "how often to redraw (1s)")                                 \
    X(WINDOW, "window", 0, "TIME", "how far back the figures reach (5s)")                          \
    X(SOCKET, "socket", 0, "NAME", "the abstract socket (gatord_namespace)")                       \
    X(LISTEN, "listen", 0, "[HOST:]PORT", "take TCP instead, on loopback by default")              \
    X(ANY_USER, "any-user", 0, NULL, "record other users' applications too")                       \
    X(COUNTERS, "counters", 0, "NAME,...", "which counters, or all (the default) or none")         \
    X(PERIOD, "period", 0, "TIME", "how often to sample them (10ms)")                              \
    X(SCRIPT, "script", 0, "FILE", "run a GatordMock command file")                                \
    X(DURATION, "duration", 0, "TIME", "stop recording after this long")                           \
    X(FORCE, "force", 0, NULL, "overwrite existing files")                                         \
    X(FOLLOW, "follow", 0, NULL, "keep reading as the file grows")                                 \
    X(STREAM, "stream", 0, "N", "which application's stream, from 1")                              \
    X(PORT, "port", 0, "PORT", "in a pcap, search only this TCP port")                             \
    X(FILTER, "filter", 0, "BPF", "in a pcap, search only what this filter passes")                \
    X(OUTPUT, "output", 'o', "FILE", "write to FILE")                                              \
    X(COLOR, "color", 0, "WHEN", "auto, always or never")                                          \
    X(NO_PAGER, "no-pager", 0, NULL, "do not send long output through $PAGER")                     \
    X(QUIET, "quiet", 'q', NULL, "print only errors")                                              \
    X(HELP, "help", 'h', NULL, "print this help")                                                  \
    X(VERSION, "version", 'V', NULL, "print the version")

enum option_id {
#define X(id, name, letter, argument, help) OPTION_##id,
    OPTIONS(X)
#undef X
    OPTION_COUNT
};

typedef uint64_t option_set;
_Static_assert(OPTION_COUNT <= 64, "an option_set has a bit for each option");

#define TAKES(id) ((option_set)1 << OPTION_##id)
#define COMMON_OPTIONS                                                                             \
    (TAKES(OUTPUT) | TAKES(COLOR) | TAKES(NO_PAGER) | TAKES(QUIET) | TAKES(HELP) | TAKES(VERSION))
#define INPUT_OPTIONS (TAKES(STREAM) | TAKES(PORT) | TAKES(FILTER))
#define ROW_OPTIONS (TAKES(COLUMNS) | TAKES(WHERE) | TAKES(SORT))
#define TABLE_OPTIONS                                                                              \
    (TAKES(FORMAT) | TAKES(TABLE) | ROW_OPTIONS | TAKES(LIMIT) | TAKES(NO_HEADER) | TAKES(VERBATIM))

struct option_spec {
    const char *name;
    const char *argument;
    const char *help;
    char letter;
};

extern const struct option_spec option_specs[OPTION_COUNT];

struct option_use {
    enum option_id id;
    const char *value;
};

struct options {
    const struct command *command;
    const struct format *format; /* NULL if the command has none */
    option_set given;
    struct option_use *uses; /* in order; the caller frees them */
    size_t use_count;
    char **operands; /* ends with NULL */
    int operand_count;
    bool has_dashes; /* a "--" ended the options */
};

/* Reads the options and operands; the command is still among the operands. */
void parse_options(struct options *options, int argc, char **argv);

/* Refuses any option in `unwanted`, as having no use with `what`, which is a printf format. */
void refuse_options(const struct options *options, option_set unwanted, const char *what, ...)
    TLD_PRINTF(3, 4);

/* Steps through the values of a repeated option, from `*at` = 0. NULL after the last. */
const char *next_value(const struct options *options, enum option_id id, size_t *at);

/* The last value given, or NULL. */
const char *option_value(const struct options *options, enum option_id id);

/* A whole number from `least` to `most`, or `otherwise` if the option is absent. */
uint64_t option_number(const struct options *options, enum option_id id, uint64_t least,
                       uint64_t most, uint64_t otherwise);

/* A time in nanoseconds, or `otherwise` if the option is absent. A bare number is in `unit`. */
uint64_t option_duration(const struct options *options, enum option_id id, const char *unit,
                         uint64_t otherwise);

/* The place of `name` among `choices`, which end with NULL. `what` is the noun for one of them. */
size_t choose(const char *name, const char *const *choices, const char *what);

/* Steps through the comma-separated items of every use of an option. All zero is the start. */
struct items {
    size_t at;
    const char *rest;
    char text[256];
};

bool next_item(const struct options *options, enum option_id id, struct items *items);

#endif
