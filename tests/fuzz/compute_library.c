/* Any text is imported or refused with a cause, and what is imported can be measured and compared.
 */
#include <stdlib.h>

#include "compare/runs.h"
#include "fuzz.h"
#include "import/compute_library/benchmark.h"
#include "input/text.h"

static tld_status count_problem(void *count, const tld_problem *problem)
{
    REQUIRE(*problem->message);
    ++*(size_t *)count;
    return TLD_OK;
}

/* Frees the profile. */
static void measure(tld_profile *profile)
{
    struct run_times run;
    REQUIRE(tld_profile_finish(profile, 0) == TLD_OK);
    REQUIRE(!profile->traits.is_summary || profile->inferences.count + profile->spans.count == 0);
    REQUIRE(run_times_measure(&run, profile, 1) == TLD_OK);
    run_times_free(&run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct source source = {0};
    size_t problems = 0;
    tld_profile *profile = tld_profile_new();
    REQUIRE(profile && tld_bytes_append(&source.peeked, data, size));
    REQUIRE(text_decode(&source.peeked) == TLD_OK);
    const tld_status status =
        compute_library_import(&source, profile, &(tld_problem_sink){count_problem, &problems});
    REQUIRE(status == TLD_OK || (status == E_REFUSED && problems > 0));
    if (status == TLD_OK)
        measure(profile);
    else
        tld_profile_free(profile);
    free(source.peeked.at);
    return 0;
}
