#include "cli/diff_side.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "check/audit.h"
#include "cli/diagnostics.h"
#include "cli/profiled.h"

/* What the runs of both sides share. */
struct reading {
    const struct options *options;
    bool has_json;
    bool has_capture;
};

struct run {
    struct profiled profiled;
    struct audit *audit;
};

static tld_status take_problem(void *user, const tld_problem *problem)
{
    struct profiled *profiled = user;
    if (problem->severity != TLD_NOTE)
        capture_report(&profiled->capture, profiled->stream, problem);
    return TLD_OK;
}

static tld_status attach_audit(void *user, struct stream *stream)
{
    return audit_attach(((struct run *)user)->audit, stream->parser);
}

static bool is_comparable(struct reading *reading, const struct capture *capture)
{
    *(capture->is_json ? &reading->has_json : &reading->has_capture) = true;
    if (!reading->has_json || !reading->has_capture)
        return true;
    say_error("%s: a JSON profile and a timeline capture cannot be compared, since their layers "
              "have other names",
              capture->name);
    return false;
}

static int read_run(struct runs *runs, struct reading *reading, const char *path)
{
    const uint64_t skip = option_number(reading->options, OPTION_SKIP, 0, UINT64_MAX, 1);
    struct run run = {.profiled = {.attach = attach_audit, .user = &run}};
    run.audit = must_have(audit_new((tld_problem_sink){take_problem, &run.profiled}));
    int status = profiled_read(&run.profiled, reading->options, path, 0);
    if (status != STATUS_TROUBLE && !is_comparable(reading, &run.profiled.capture))
        status = STATUS_TROUBLE;
    if (status != STATUS_TROUBLE) {
        report_unacknowledged(run.profiled.stream,
                              &(tld_problem_sink){take_problem, &run.profiled});
        const tld_problem *problem;
        for (size_t i = 0; (problem = tld_profile_problem(run.profiled.profile, i)); i++)
            must(take_problem(&run.profiled, problem));
        status = run.profiled.capture.damaged ? STATUS_FAILED : STATUS_FINE;
        const bool was_even = !runs->uneven;
        must(runs_add(runs, run.profiled.profile, skip));
        run.profiled.profile = NULL;
        if (was_even && runs->uneven)
            say_error("%s: is no repeat of the first run in its folder: its layers differ", path);
    }
    audit_free(run.audit);
    profiled_free(&run.profiled);
    return status;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool is_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int read_folder(struct runs *runs, struct reading *reading, const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        die("%s: %s", folder, strerror(errno));
    int worst = STATUS_FINE;
    for (int i = 0; i < count; i++) {
        char *path;
        const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
        must_succeed(asprintf(&path, "%s%s%s", folder, slash, entries[i]->d_name) >= 0);
        const int status = is_folder(path) ? STATUS_FINE : read_run(runs, reading, path);
        worst = TLD_MAX(worst, status);
        free(path);
        free(entries[i]);
    }
    free(entries);
    if (runs->count > 0 || worst == STATUS_TROUBLE)
        return worst;
    say_error("%s: is a folder with no captures in it", folder);
    return STATUS_TROUBLE;
}

int read_sides(struct runs sides[SIDES], const struct options *options)
{
    struct reading reading = {options};
    int worst = STATUS_FINE;
    for (int side = 0; side < SIDES; side++) {
        const char *path = options->operands[side];
        const int status = is_folder(path) ? read_folder(&sides[side], &reading, path)
                                           : read_run(&sides[side], &reading, path);
        if (status != STATUS_TROUBLE)
            must(runs_settle(&sides[side]));
        worst = TLD_MAX(worst, status);
    }
    return worst;
}
