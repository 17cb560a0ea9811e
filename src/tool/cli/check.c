/* tldecode check: whether captures are whole, and are what the options demand. */
#include <limits.h>

#include "check/audit.h"
#include "check/expectations.h"
#include "check/findings.h"
#include "cli/capture.h"
#include "cli/diagnostics.h"
#include "cli/output.h"
#include "cli/tables.h"

enum {
    FORMAT_JUNIT = TLD_FORMAT_MARKDOWN + 1
};

struct checker {
    uint64_t skip;
    struct expectations expectations;
    struct findings findings;
    struct capture capture; /* this and the next are of the file being read */
    struct checked_file *file;
};

/* What a problem is about: one stream, or the whole file if that is NULL. */
struct subject {
    struct checker *checker;
    const struct stream *stream;
};

/* What is kept of a stream until it ends. */
struct examination {
    struct subject subject;
    tld_profile *profile;
    struct audit *audit;
};

static void keep_problem(void *user, unsigned stream, const tld_problem *problem)
{
    findings_add(&((struct checker *)user)->findings, stream, problem);
}

/* Damage can repeat without end, so the capture sums up all but the first few of a kind. */
static tld_status take_damage(void *user, const tld_problem *problem)
{
    const struct subject *subject = user;
    capture_report(&subject->checker->capture, subject->stream, problem);
    return TLD_OK;
}

/* Unmet demands were asked about, so each one is listed. */
static tld_status take_unmet(void *user, const tld_problem *problem)
{
    const struct subject *subject = user;
    keep_problem(subject->checker, subject->stream ? subject->stream->number : 0, problem);
    return TLD_OK;
}

static void relay_problems(struct subject *subject, const tld_profile *profile)
{
    const tld_problem *problem;
    for (size_t i = 0; (problem = tld_profile_problem(profile, i)); i++)
        must(take_damage(subject, problem));
    /* Healthy runs have unattributed time, so here it must not fail --strict. */
    for (size_t i = 0; (problem = tld_profile_advice(profile, i)); i++)
        if (strcmp(problem->rule, tld_rule_name(TLD_RULE_UNATTRIBUTED)) == 0)
            must(take_damage(subject, &(tld_problem){TLD_NOTE, problem->rule, problem->offset,
                                                     problem->message}));
}

static bool has_finished_span(const tld_profile *profile)
{
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++)
        if (finished_inferences(network) > 0)
            return true;
    return tld_profile_span(profile, 0) != NULL;
}

static void report_absences(struct subject *subject, const tld_profile *profile)
{
    const struct stream *stream = subject->stream;
    const tld_problem_sink sink = {take_damage, subject};
    report_unacknowledged(stream, &sink);
    if (!has_finished_span(profile))
        must(tld_report(&sink, TLD_RULE_NO_SPANS, TLD_NO_OFFSET, "nothing was timed: %s",
                        stream && stream->info.messages == 0
                            ? why_no_messages(stream)
                            : "no span has both a start and an end; run an inference before the "
                              "capture ends"));
}

static void count_work(struct checked_file *file, const tld_profile *profile)
{
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(profile, i)); i++) {
        file->networks += network->number != 0;
        file->regions += network->region_count;
        file->inferences += finished_inferences(network);
    }
}

/* Judges a finished profile. `stream` is NULL if it came from none. */
static void judge(struct checker *checker, const tld_profile *profile, const struct stream *stream)
{
    struct subject subject = {checker, stream};
    relay_problems(&subject, profile);
    report_absences(&subject, profile);
    expectations_apply(&checker->expectations, profile, &(tld_problem_sink){take_unmet, &subject});
    count_work(checker->file, profile);
}

static void release(struct examination *examination)
{
    tld_profile_free(examination->profile);
    audit_free(examination->audit);
    *examination = (struct examination){0};
}

static tld_status take_end(void *user, const tld_stream_info *info)
{
    struct examination *examination = user;
    struct checker *checker = examination->subject.checker;
    (void)info;
    TLD_TRY(tld_profile_finish(examination->profile, checker->skip));
    judge(checker, examination->profile, examination->subject.stream);
    release(examination);
    return TLD_OK;
}

static tld_status attach(void *user, struct stream *stream)
{
    struct examination *examination =
        must_have(tld_arena_alloc(&stream->capture->storage, 1, sizeof *examination));
    *examination = (struct examination){
        .subject = {user, stream},
        .profile = must_have(tld_profile_new()),
        .audit = must_have(audit_new((tld_problem_sink){take_damage, &examination->subject})),
    };
    stream->user = examination;
    TLD_TRY(tld_profile_attach(examination->profile, stream->parser));
    TLD_TRY(audit_attach(examination->audit, stream->parser));
    return tld_parser_on_end(stream->parser, take_end, examination);
}

static void check_file(struct checker *checker, const struct options *options, const char *path)
{
    struct capture *capture = &checker->capture;
    *capture = (struct capture){.options = options,
                                .all_streams = true,
                                .profile = must_have(tld_profile_new()),
                                .attach = attach,
                                .problem = keep_problem,
                                .user = checker};
    checker->file = findings_begin(&checker->findings);
    checker->file->unreadable = capture_read(capture, path) == STATUS_TROUBLE;
    checker->file->name = capture->name;
    if (capture->is_json && !checker->file->unreadable) {
        must(tld_profile_finish(capture->profile, checker->skip));
        judge(checker, capture->profile, NULL);
    }
    tld_profile_free(capture->profile);

    /* That no budget matches a file that could not be read is no news. */
    const tld_problem_sink sink = {checker->file->unreadable ? NULL : take_unmet,
                                   &(struct subject){checker, NULL}};
    expectations_conclude(&checker->expectations, &sink);

    /* A stream that was given up on never came to its end. */
    for (size_t i = 0; i < capture->streams.count; i++)
        release(capture->streams.at[i]->user);
    capture_free(capture);
}

static void print_table(struct tables *tables, const struct findings *findings)
{
    const tld_rows rows = findings_rows(findings);
    if (rows.count == 0)
        tables_omit(tables, 0);
    tables_print(tables, &rows);
}

static int run(const struct options *options)
{
    struct tables tables;
    tables_choose(&tables, options);
    if (tables.format == FORMAT_JUNIT)
        refuse_options(options, TABLE_OPTIONS & ~TAKES(FORMAT), "-f junit");
    struct checker checker = {.skip = option_number(options, OPTION_SKIP, 0, UINT64_MAX, 0)};
    findings_init(&checker.findings, options);
    expectations_init(&checker.expectations, options);
    tld_writer *out = output_open(options);

    for (char **path = options->operands; *path; path++)
        check_file(&checker, options, *path);
    if (tables.format == FORMAT_JUNIT)
        findings_print_junit(&checker.findings, out);
    else
        print_table(&tables, &checker.findings);
    output_close();
    if (options->given & TAKES(QUIET))
        findings_say_failures(&checker.findings);
    else if (tables_for_people(&tables))
        findings_sum_up(&checker.findings);

    const int status = findings_exit_status(&checker.findings);
    expectations_free(&checker.expectations);
    findings_free(&checker.findings);
    tables_free(&tables);
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "CAPTURE...",
    .summary = "Say whether captures are whole and as expected",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = COMMON_OPTIONS | INPUT_OPTIONS | TABLE_OPTIONS | TAKES(SKIP) | TAKES(STRICT) |
               TAKES(IGNORE) | TAKES(MIN_INFERENCES) | TAKES(EXPECT) | TAKES(BUDGET),
    .formats = (const char *const[]){TABLE_FORMATS, "junit", NULL},
    .tables = &findings_table,
    .table_count = 1,
    .run = run,
};
