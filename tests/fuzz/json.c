/* Any text gives Arm NN's JSON reader a profile that can be measured, or a refusal with a cause. */
#include <stdlib.h>

#include "fuzz.h"
#include "import/armnn_json/log.h"
#include "input/text.h"

static tld_status count_problem(void *count, const tld_problem *problem)
{
    REQUIRE(*problem->message);
    ++*(size_t *)count;
    return TLD_OK;
}

static void check_profile(tld_profile *profile)
{
    REQUIRE(tld_profile_finish(profile, 1) == TLD_OK);
    const tld_layer *layer;
    for (size_t id = 0; (layer = tld_profile_layer(profile, id)); id++)
        REQUIRE(layer->time.min <= layer->time.median && layer->time.median <= layer->time.max);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct source source = {.ended = true};
    REQUIRE(tld_bytes_append(&source.peeked, data, size));
    REQUIRE(text_decode(&source.peeked) == TLD_OK);
    if (armnn_json_probe(&source)) {
        size_t problems = 0;
        tld_profile *profile = tld_profile_new();
        REQUIRE(profile);
        const tld_status status =
            armnn_json_import(&source, profile, &(tld_problem_sink){count_problem, &problems});
        REQUIRE(status == TLD_OK || (status == E_REFUSED && problems > 0));
        if (status == TLD_OK)
            check_profile(profile);
        tld_profile_free(profile);
    }
    free(source.peeked.at);
    return 0;
}
