#include "cli/details.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "cli/diagnostics.h"
#include "cli/reading.h"
#include "import/details/details.h"
#include "profile/store.h"

struct offer {
    struct details_file file;
    bool is_used;
    struct error refusal;
};

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0;
}

static void refuse_stdin_twice(const struct options *options)
{
    unsigned readers = 0;
    size_t at = 0;
    for (int i = 0; i < options->operand_count; i++)
        readers += is_stdin(options->operands[i]);
    if (readers > 1)
        die("only one capture can be standard input");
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
        const struct offer offer = {{capture.name, capture.runs.at[0]->profile}};
        MUST_APPEND(details->offers, offer);
        capture.runs.at[0]->profile = NULL;
    }
    capture_free(&capture);
    return status;
}

/* Of several runs that refuse a file, one with a network has the better explanation. */
static void keep_refusal(struct offer *offer, const struct error *error, const tld_profile *profile)
{
    const bool has_network = profile->networks.count > (profile->region_group != TLD_NONE);
    if (has_network || !offer->refusal.message[0])
        offer->refusal = *error;
}

/* Gives a run the files that describe it. The rest may be meant for another. */
static tld_status amend(void *user, tld_profile *profile)
{
    struct details *details = user;
    size_t count = details->offers.count;
    struct offer **offers = (struct offer **)must_have(calloc(count, sizeof(struct offer *)));
    struct details_file *files = must_have(calloc(count, sizeof *files));
    for (size_t i = 0; i < count; i++)
        offers[i] = &details->offers.at[i];

    tld_status status = TLD_OK;
    while (count > 0) {
        struct error error;
        size_t refused;
        for (size_t i = 0; i < count; i++)
            files[i] = offers[i]->file;
        status = add_details(profile, files, count, &refused, &error);
        if (status != E_REFUSED)
            break;
        keep_refusal(offers[refused], &error, profile);
        for (count--; refused < count; refused++)
            offers[refused] = offers[refused + 1];
    }
    for (size_t i = 0; i < count; i++)
        offers[i]->is_used = true;
    free((void *)offers);
    free(files);
    return status == E_REFUSED ? TLD_OK : status;
}

int details_open(struct details *details, const struct options *options, struct request *request)
{
    int status = STATUS_FINE;
    size_t at = 0;
    *details = (struct details){0};
    refuse_stdin_twice(options);
    for (const char *path; (path = next_value(options, OPTION_DETAILS, &at));) {
        const int own = read_profile(details, path);
        if (own == STATUS_TROUBLE)
            return own;
        status = TLD_MAX(status, own);
        request->needs |= NEED_SPANS;
        request->amend = amend;
        request->user = details;
    }
    return status;
}

/* A refusal waits until the captures are read, since they may have the better explanation. */
int details_close(struct details *details, struct request *request, int status)
{
    for (size_t i = 0; i < details->offers.count; i++) {
        const struct offer *offer = &details->offers.at[i];
        if (!offer->is_used && status != STATUS_TROUBLE) {
            say_error("%s", offer->refusal.message);
            status = STATUS_TROUBLE;
        }
        tld_profile_free(offer->file.profile);
    }
    free(details->offers.at);
    request->amend = NULL;
    request->user = NULL;
    return status;
}

int read_with_details(struct capture *capture, const struct options *options,
                      struct request *request)
{
    struct details details;
    *capture = (struct capture){0};
    int status = details_open(&details, options, request);
    if (status != STATUS_TROUBLE) {
        const int own = read_capture(capture, options->operands[0], request);
        status = TLD_MAX(status, own);
    }
    return details_close(&details, request, status);
}
