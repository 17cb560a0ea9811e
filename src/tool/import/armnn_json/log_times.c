#include "import/armnn_json/log_times.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "import/armnn_json/numeral.h"

static uint64_t read_milliseconds(struct slice text)
{
    const double longest = 1e11;
    text.end = text.at + TLD_MIN(slice_size(text), TLD_NUMBER_SIZE);
    const char *unit = slice_find(text, "ms");
    struct numeral time;
    if (!unit || !read_numeral(slice_trim((struct slice){text.at, unit}), &time))
        return 0;
    const bool may_be_thousands = time.mark == ',' && time.decimals == 3;
    return may_be_thousands || time.value < 0 || time.value > longest
               ? 0
               : (uint64_t)llround(time.value * 1e6);
}

/* The time after `phrase`, unless the log gives different ones. */
static uint64_t find_time(struct slice log, const char *phrase)
{
    uint64_t time = 0;
    for (size_t count = 0; (log.at = slice_find(log, phrase)); count++) {
        log.at += strlen(phrase);
        const uint64_t next = read_milliseconds(log);
        if (count > 0 && next != time)
            return 0;
        time = next;
    }
    return time;
}

static uint64_t find_either(struct slice log, const char *phrase, const char *delegate_phrase)
{
    return find_time(log, slice_find(log, phrase) ? phrase : delegate_phrase);
}

struct preparation read_log_times(struct slice log)
{
    /* Each run starts by logging its version, and only the last one printed the document. */
    for (const char *version; (version = slice_find(log, "ArmNN v"));)
        log.at = version + 1;
    return (struct preparation){
        find_either(log, "Network loading time: ", "Load ArmnnSubgraph time: "),
        find_either(log, "Optimization time: ", "Optimize ArmnnSubgraph time: ")};
}
