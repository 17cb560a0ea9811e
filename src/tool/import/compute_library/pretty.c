#include "import/compute_library/pretty.h"

#include "base/number.h"
#include "import/compute_library/summaries.h"
#include "import/units.h"

enum figure_id {
    MEAN,
    DEVIATION, /* as a percentage of the mean */
    LEAST,
    GREATEST,
    MEDIAN,
    FIGURES
};

struct figure {
    double number;
    struct slice unit;
};

bool acl_is_pretty(struct slice text)
{
    return (slice_find(text, "AVG=") && acl_find_key(text)) ||
           (slice_find(text, "Running [") && slice_find(text, "Iterations = "));
}

/* Reads "LABEL1.5 ms", up to a comma or the end of the line. */
static bool read_figure(struct slice line, const char *label, struct figure *figure)
{
    const char *at = slice_find(line, label);
    if (!at)
        return false;
    at += strlen(label);
    char number[TLD_NUMBER_SIZE] = "";
    const size_t length = strspn(at, "0123456789.");
    const char *comma = memchr(at, ',', (size_t)(line.end - at));
    memcpy(number, at, length < sizeof number ? length : 0);
    figure->unit = slice_trim((struct slice){at + length, comma ? comma : line.end});
    /* A digit after the comma is a locale's, and the number goes on. */
    return tld_parse_real(number, &figure->number) && !(comma && is_digit(comma[1]));
}

/* Returns how many figures the line has, or 0 if it is damaged. One sample has only a mean. */
static size_t read_figures(struct slice line, struct figure figures[FIGURES])
{
    if (!read_figure(line, "AVG=", &figures[MEAN]))
        return 0;
    if (!slice_find(line, ","))
        return 1;
    /* It is "nan" where the mean is 0. */
    if (!read_figure(line, "STDDEV=", &figures[DEVIATION]))
        figures[DEVIATION].number = NAN;
    const bool is_whole = read_figure(line, "MIN=", &figures[LEAST]) &&
                          read_figure(line, "MAX=", &figures[GREATEST]) &&
                          read_figure(line, "MEDIAN=", &figures[MEDIAN]);
    return is_whole ? FIGURES : 0;
}

static bool convert(const struct acl_measurement *measurement, struct figure figure,
                    uint64_t *value)
{
    const bool is_counter = measurement->key.subject == ACL_COUNTER;
    return acl_scale(figure.number, is_counter ? measurement->scale : nanoseconds_in(figure.unit),
                     value);
}

static bool convert_all(struct acl_measurement *measurement, const struct figure *figures,
                        size_t count)
{
    tld_stats *stats = &measurement->stats;
    uint64_t mean;
    if (!convert(measurement, figures[MEAN], &mean))
        return false;
    *stats = tld_stats_of_mean(TLD_MIN(count, 2), mean);
    if (count == 1)
        return true;
    if (!acl_scale((double)mean * figures[DEVIATION].number / 100, 1, &stats->stddev))
        stats->stddev = TLD_NOT_GIVEN;
    return convert(measurement, figures[LEAST], &stats->min) &&
           convert(measurement, figures[GREATEST], &stats->max) &&
           convert(measurement, figures[MEDIAN], &stats->median);
}

/* The benchmark ranks bare numbers, so of several scales its least is in the largest unit. */
static bool mixes_scales(const struct acl_measurement *measurement, const struct figure *figures)
{
    const tld_stats *stats = &measurement->stats;
    if (measurement->key.subject == ACL_COUNTER)
        return !slice_is(figures[LEAST].unit, measurement->unit) ||
               !slice_is(figures[GREATEST].unit, measurement->unit);
    return nanoseconds_in(figures[LEAST].unit) > nanoseconds_in(figures[GREATEST].unit) ||
           stats->min > TLD_MIN(stats->mean, stats->median) ||
           stats->max < TLD_MAX(stats->mean, stats->median);
}

static bool has_fraction(const struct figure figures[FIGURES])
{
    for (size_t i = 0; i < FIGURES; i++)
        if (i != DEVIATION && figures[i].number != floor(figures[i].number))
            return true;
    return false;
}

/* `label` is the key and its colon. */
static tld_status read_measurement(struct acl_reader *reader, struct slice label, struct slice rest,
                                   size_t line_number)
{
    struct figure figures[FIGURES] = {0};
    label = slice_trim(label);
    label.end -= slice_ends(label, ":");
    struct acl_measurement measurement = {.name = acl_copy(reader, label)};
    const size_t count = read_figures(rest, figures);
    measurement.unit = count ? acl_copy(reader, figures[MEAN].unit) : "";
    if (!measurement.name || !measurement.unit)
        return TLD_E_MEMORY;
    measurement.key = acl_parse_key(slice_of(measurement.name));
    measurement.scale = has_fraction(figures) ? ACL_COUNTER_PARTS : 1;
    if (measurement.key.subject == ACL_NOTHING)
        return TLD_OK;
    if (count == 0 || !convert_all(&measurement, figures, count))
        return tld_report(reader->problems, TLD_RULE_UNREADABLE, TLD_NO_OFFSET,
                          "line %zu: '%.200s' is left out: a figure or its unit is cut or damaged",
                          line_number, measurement.name);
    if (count > 1 && mixes_scales(&measurement, figures))
        return acl_leave_out(reader, TLD_RULE_MIXED_SCALES, measurement.name,
                             "its figures mix several scales; give --instruments one of each");
    return acl_keep(reader, &measurement);
}

static tld_status end_test(struct acl_reader *reader)
{
    TLD_TRY(acl_add_summaries(reader));
    return acl_end_test(reader);
}

/* The name in "Running [0] 'NAME'", which may hold quotes. Its `at` is NULL on any other line. */
static struct slice test_name(struct slice line)
{
    const char *start = slice_find(line, "Running [");
    const char *quote = start ? slice_find((struct slice){start, line.end}, "] '") : NULL;
    if (!quote)
        return (struct slice){0};
    quote += strlen("] '");
    const char *last = memrchr(quote, '\'', (size_t)(line.end - quote));
    return (struct slice){quote, last ? last : line.end};
}

static tld_status read_line(struct acl_reader *reader, struct slice line, size_t number)
{
    const char *mean = slice_find(line, "AVG=");
    const char *key = acl_find_key((struct slice){line.at, mean ? mean : line.end});
    const struct slice name = test_name(line);
    /* A line that starts with a key and has no figures was cut or wrapped. */
    if (key && (mean || key == slice_trim(line).at)) {
        mean = mean ? mean : line.end;
        return read_measurement(reader, (struct slice){key, mean}, (struct slice){mean, line.end},
                                number);
    }
    if (name.at) {
        TLD_TRY(end_test(reader));
        reader->name = acl_copy(reader, name);
    } else if (slice_find(line, "Iterations = ")) {
        TLD_TRY(end_test(reader));
        acl_read_iterations(reader, line);
    } else if (slice_find(line, " test(s) (")) {
        TLD_TRY(end_test(reader));
        reader->iterations = 0;
    } else if (reader->name && !reader->error && slice_starts(line, "ERROR: ")) {
        reader->error = acl_copy(reader, (struct slice){line.at + strlen("ERROR: "), line.end});
    }
    return TLD_OK;
}

tld_status acl_read_pretty(struct acl_reader *reader, struct slice text)
{
    reader->profile->traits.is_summary = true;
    for (size_t number = 1; text.at < text.end; number++)
        TLD_TRY(read_line(reader, take_line(&text), number));
    return end_test(reader);
}
