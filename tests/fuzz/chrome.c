/* Any text is a Chrome trace that is read or refused, in whatever pieces it arrives. */
#include "import/chrome/chrome.h"

#include <string.h>

#include "fuzz.h"

struct memory {
    struct source source;
    const uint8_t *next;
    size_t left;
    struct digest dice;
};

static size_t pull(struct source *source, void *buffer, size_t size)
{
    struct memory *memory = (struct memory *)source;
    if (memory->left == 0)
        return 0;
    const size_t count = draw_size(&memory->dice, TLD_MIN(size, memory->left));
    memcpy(buffer, memory->next, count);
    memory->next += count;
    memory->left -= count;
    return count;
}

static void close_nothing(struct source *source)
{
    (void)source;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct memory memory = {{pull, close_nothing}, data, size};
    digest_bytes(&memory.dice, data, size);
    tld_profile *profile = tld_profile_new();
    REQUIRE(profile);
    if (chrome_probe(&memory.source)) {
        const tld_status status = chrome_import(&memory.source, profile, &(tld_problem_sink){0});
        REQUIRE(status == E_REFUSED ||
                (status == TLD_OK && tld_profile_finish(profile, 0) == TLD_OK));
    }
    tld_profile_free(profile);
    source_close(&memory.source);
    return 0;
}
