#include "cut/cut.h"

#include <inttypes.h>

#include "cut/readback.h"

struct outlet {
    tld_write_fn *write;
    void *user;
    struct readback readback;
};

tld_status cut_attach(void *user, struct run *run)
{
    struct cut *cut = user;
    tld_parser *parser = run->stream.parser;
    if (cut->has_range)
        TLD_TRY(excerpt_attach(&cut->excerpt, parser));
    if (cut->anonymize)
        TLD_TRY(anonymizer_attach(&cut->anonymizer, parser));
    TLD_TRY(samples_attach(&cut->samples, parser));
    return tape_record(&cut->tape, parser, &cut->error);
}

static struct inference_range range_of(const struct cut *cut)
{
    return cut->has_range ? cut->range : (struct inference_range){1, NO_LAST_INFERENCE};
}

uint64_t cut_count(const struct cut *cut, const tld_network *network)
{
    const struct inference_range range = range_of(cut);
    const uint64_t last = TLD_MIN(range.last, network->inference_count);
    return last < range.first ? 0 : last - range.first + 1;
}

static tld_status check_range(struct cut *cut, const struct run *run)
{
    size_t most = 0;
    const tld_network *network;
    for (size_t i = 0; (network = tld_profile_network(run->profile, i)); i++)
        most = TLD_MAX(most, network->inference_count);
    if (most == 0)
        return error_set(&cut->error,
                         "%s: has no inferences to choose from; leave out --inferences",
                         run->capture->name);
    if (most < cut->range.first)
        return error_set(&cut->error, "%s: has no inference %" PRIu64 ": the last is %zu",
                         run->capture->name, cut->range.first, most);
    return TLD_OK;
}

static tld_status pass_on(void *user, const void *data, size_t size)
{
    const struct outlet *outlet = user;
    TLD_TRY(tld_parser_feed(outlet->readback.parser, data, size));
    return outlet->write(outlet->user, data, size);
}

static tld_status write_and_read_back(struct cut *cut, const struct run *run, struct outlet *outlet)
{
    const struct copy_plan plan = {
        .tape = &cut->tape,
        .excerpt = &cut->excerpt,
        .audit = run->audit,
        .period = cut->has_range ? cut->excerpt.period : (struct period){0, UINT64_MAX},
        .samples = &cut->samples,
        .anonymizer = cut->anonymize ? &cut->anonymizer : NULL,
        .write = pass_on,
        .user = outlet,
    };
    TLD_TRY(readback_start(&outlet->readback, &run->capture->problems));
    TLD_TRY(copy_stream(&plan));
    return readback_finish(&outlet->readback, run->profile, range_of(cut));
}

tld_status cut_write(struct cut *cut, const struct run *run, tld_write_fn *write, void *user)
{
    if (run->capture->reader->import)
        return error_set(&cut->error, "%s: is %s, which has no packets to cut", run->capture->name,
                         run->capture->reader->name);
    if (cut->has_range) {
        TLD_TRY(check_range(cut, run));
        TLD_TRY(excerpt_choose(&cut->excerpt, cut->range, run->profile, &cut->tape));
    }
    struct outlet outlet = {write, user};
    const tld_status status = write_and_read_back(cut, run, &outlet);
    cut->difference = outlet.readback.difference;
    cut->lost_operators = outlet.readback.lost_operators;
    readback_free(&outlet.readback);
    if (status == TLD_E_FORMAT)
        return error_set(&cut->error, "%s: holds nothing that an application sent",
                         run->capture->name);
    return status;
}

void cut_free(struct cut *cut)
{
    tape_free(&cut->tape);
    excerpt_free(&cut->excerpt);
    samples_free(&cut->samples);
    anonymizer_free(&cut->anonymizer);
}
