#include "cli/profiled.h"

#include "cli/diagnostics.h"

static tld_status attach(void *user, struct stream *stream)
{
    struct profiled *profiled = user;
    profiled->stream = stream;
    TLD_TRY(tld_profile_attach(profiled->profile, stream->parser));
    return profiled->attach ? profiled->attach(profiled->user, stream) : TLD_OK;
}

int profiled_read(struct profiled *profiled, const struct options *options, const char *path,
                  uint64_t skip)
{
    profiled->profile = must_have(tld_profile_new());
    profiled->capture = (struct capture){
        .options = options, .profile = profiled->profile, .attach = attach, .user = profiled};
    const int status = capture_read(&profiled->capture, path);
    if (status != STATUS_TROUBLE)
        must(tld_profile_finish(profiled->profile, skip));
    return status;
}

void profiled_free(struct profiled *profiled)
{
    tld_profile_free(profiled->profile);
    capture_free(&profiled->capture);
}

void profiled_warn(const struct profiled *profiled)
{
    enum {
        MOST_SHOWN = 20
    };
    const char *name = profiled->capture.name;
    const tld_problem *problem;
    for (size_t i = 0; i < MOST_SHOWN && (problem = tld_profile_problem(profiled->profile, i)); i++)
        say("%s: warning: %s", name, problem->message);
    for (size_t i = 0; i < MOST_SHOWN && (problem = tld_profile_advice(profiled->profile, i)); i++)
        say("%s: %s: %s", name, tld_severity_name(problem->severity), problem->message);
    if (tld_profile_problem(profiled->profile, MOST_SHOWN) ||
        tld_profile_advice(profiled->profile, MOST_SHOWN))
        say("%s: further warnings are not shown", name);
    if (profiled->stream && profiled->stream->info.messages == 0 && !profiled->capture.damaged)
        explain_no_messages(profiled->stream);
}

void profiled_export(const struct profiled *profiled, tld_writer *out, export_fn *print)
{
    const tld_metadata metadata = profiled->stream ? profiled->stream->metadata : (tld_metadata){0};
    const struct origin origin = {profiled->capture.name, metadata.process, metadata.software,
                                  metadata.pid, profiled->capture.damaged};
    must(print(out, profiled->profile, &origin));
}
