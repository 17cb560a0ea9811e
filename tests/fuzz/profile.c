/* A profile and its audit must take any stream in instalments, whatever the profile keeps. */
#include <tldecode/tldecode.h>

#include "check/audit.h"
#include "fuzz.h"
#include "profile/store.h"

static tld_status check_spans(void *user, const tld_profile *profile)
{
    (void)user;
    for (size_t i = 0; i < profile->spans.count; i++) {
        const tld_span *span = &profile->spans.at[i];
        REQUIRE(span->layer == TLD_NONE || span->layer < profile->layers.count);
        REQUIRE(span->inference == TLD_NONE || span->inference < profile->inferences.count);
    }
    return TLD_OK;
}

static tld_status stop(void *user, const tld_stream_info *stream)
{
    (void)user;
    (void)stream;
    return TLD_STOP;
}

/* Half of all inputs are watched, as by `top`. */
static tld_status feed(tld_parser *parser, tld_profile *profile, const uint8_t *data, size_t size,
                       struct digest dice)
{
    const bool is_watched = dice.value >> 32 & 1;
    for (size_t at = 0, piece; at < size; at += piece) {
        piece = 100 + draw_size(&dice, size);
        piece = TLD_MIN(piece, size - at);
        TLD_TRY(tld_parser_feed(parser, data + at, piece));
        REQUIRE(!is_watched || tld_profile_catch_up(profile) == TLD_OK);
    }
    return tld_parser_finish(parser);
}

static void read_keeping(enum tld_keeping keeps, const uint8_t *data, size_t size,
                         struct digest dice)
{
    tld_parser *parser = tld_parser_new();
    tld_profile *profile = tld_profile_new();
    struct audit *audit = audit_new((tld_problem_sink){0}, profile);
    REQUIRE(parser && profile && audit);
    profile->keeps = keeps;
    profile->instalment = draw_size(&dice, 16);
    profile->watcher = (tld_watcher){check_spans};
    REQUIRE(tld_profile_attach(profile, parser) == TLD_OK);
    REQUIRE(audit_attach(audit, parser) == TLD_OK);
    REQUIRE(tld_parser_on_next_stream(parser, stop, NULL) == TLD_OK);

    const tld_status status = feed(parser, profile, data, size, dice);
    REQUIRE(status == TLD_OK || status == TLD_STOP || status == TLD_E_FORMAT ||
            status == TLD_E_LIMIT);
    REQUIRE(tld_profile_finish(profile, 0) == TLD_OK);
    (void)check_spans(NULL, profile);
    tld_parser_free(parser);
    audit_free(audit);
    tld_profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct digest dice = {0};
    digest_bytes(&dice, data, size);
    for (enum tld_keeping keeps = TLD_KEEP_SPANS; keeps <= TLD_KEEP_NOTHING; keeps++)
        read_keeping(keeps, data, size, dice);
    return 0;
}
