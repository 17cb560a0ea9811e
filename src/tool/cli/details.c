#include "cli/details.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "cli/diagnostics.h"
#include "cli/reading.h"
#include "import/details/details.h"

struct details {
    TLD_ARRAY(struct details_file) files;
    bool is_refused;
    struct error error;
};

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

static void refuse_stdin_twice(const struct options *options)
{
    unsigned readers = is_stdin(options->operands[0]);
    size_t at = 0;
    for (const char *path; (path = next_value(options, OPTION_DETAILS, &at));)
        readers += is_stdin(path);
    if (readers > 1)
        die("only one of the capture and its --details can be standard input");
}

static tld_status refuse_stream(void *user, struct run *run)
{
    (void)user;
    say_error("%s: is not a JSON profile, which --details takes; the timeline capture comes after "
              "it, as in --details PROFILE CAPTURE",
              run->capture->name);
    return E_REFUSED;
}

/* Details need no inference. */
static void print_damage(void *user, const struct capture *capture,
                         const struct logged_problem *item)
{
    if (tld_rule_of(&item->problem) != TLD_RULE_NO_SPANS)
        print_problem(user, capture, item);
}

static int read_profile(struct details *details, const char *path)
{
    const struct request request = {NEED_PROFILE | NEED_DETAILS, .attach = refuse_stream,
                                    .on_problem = print_damage, .before_read = show_progress};
    struct capture capture;
    const int status = read_capture(&capture, path, &request);
    if (status != STATUS_TROUBLE) {
        const struct details_file file = {capture.name, capture.runs.at[0]->profile};
        must(TLD_APPEND(details->files, file) ? TLD_OK : TLD_E_MEMORY);
        capture.runs.at[0]->profile = NULL;
    }
    capture_free(&capture);
    return status;
}

/* A refusal waits until the capture is read, since that may have the better explanation. */
static tld_status amend(void *user, tld_profile *profile)
{
    struct details *details = user;
    const tld_status status =
        add_details(profile, details->files.at, details->files.count, &details->error);
    details->is_refused = status == E_REFUSED;
    return details->is_refused ? TLD_OK : status;
}

static int read_all(struct details *details, struct capture *capture, const struct options *options,
                    struct request *request)
{
    int status = STATUS_FINE;
    size_t at = 0;
    for (const char *path; (path = next_value(options, OPTION_DETAILS, &at));) {
        const int own = read_profile(details, path);
        if (own == STATUS_TROUBLE)
            return own;
        status = TLD_MAX(status, own);
        request->needs |= NEED_SPANS;
        request->amend = amend;
        request->user = details;
    }
    const int own = read_capture(capture, options->operands[0], request);
    if (own == STATUS_TROUBLE || !details->is_refused)
        return TLD_MAX(status, own);
    say_error("%s", details->error.message);
    return STATUS_TROUBLE;
}

int read_with_details(struct capture *capture, const struct options *options,
                      struct request *request)
{
    struct details details = {0};
    *capture = (struct capture){0};
    refuse_stdin_twice(options);
    const int status = read_all(&details, capture, options, request);
    request->amend = NULL;
    request->user = NULL;
    for (size_t i = 0; i < details.files.count; i++)
        tld_profile_free(details.files.at[i].profile);
    free(details.files.at);
    return status;
}
