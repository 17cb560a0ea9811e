#include "import/armnn_json/lookalike.h"

#include "base/compiler.h"

#define HOW_TO_PROFILE                                                                             \
    "run ExecuteNetwork with -e, or set m_ProfilingEnabled in INetworkProperties and call "        \
    "Print() on the runtime's GetProfiler() after the inferences"

static const char event_sign[] = "\"Wall clock time";

/* The first that matches is taken, since any of the others can stand in a log. */
static const struct {
    const char *signs[8];
    const char *advice;
} lookalikes[] = {
    {{"\\\"ArmNN\\\":"},
     "holds a JSON profile inside the strings of other JSON; take the text out first, as "
     "'jq -j .log' does for a Docker log"},
    {{"\"ArmNN\": {\\", "&quot;ArmNN&quot;", "\"\"ArmNN\"\"", "\u201CArmNN\u201D:"},
     "holds a JSON profile whose quotes or line breaks were rewritten, as for a string in a "
     "program, a web page, a spreadsheet or a word processor; give it as Arm NN printed it"},
    {{event_sign, "\"type\": \"Measurement\"", "_Execute_#"},
     "is part of a JSON profile, without the opening that says what it belongs to; give all of "
     "it, from the { before \"ArmNN\" to the last }"},
    {{"Event Sequence - Name |", "Event Stats - Name |"},
     "is the text report of Arm NN's AnalyzeEventsAndWriteResults(), which is not read; call the "
     "profiler's Print() instead, which writes JSON"},
    {{"ArmNN v",
      "Info: Initialization time: ", "Info: Optimization time: ", "Info: Execution time: ",
      "Info: Inference time: ", "ArmnnSubgraph time: ", "TfLiteArmnnDelegate: "},
     "is an Arm NN log with no JSON profile in it; to get one, " HOW_TO_PROFILE},
    {{"\"ArmNN\""}, "names \"ArmNN\", but no JSON profile follows; to get one, " HOW_TO_PROFILE},
};

const char *name_lookalike(struct slice text)
{
    for (size_t i = 0; i < TLD_COUNT(lookalikes); i++)
        for (const char *const *sign = lookalikes[i].signs; *sign; sign++)
            if (slice_find(text, *sign))
                return lookalikes[i].advice;
    return NULL;
}

const char *find_fragment(struct slice text)
{
    for (const char *key; (key = slice_find(text, event_sign));) {
        text.at = key + strlen(event_sign);
        if (slice_starts(text, "_#") || slice_starts(text, " (Start)") ||
            slice_starts(text, " (Stop)"))
            return key;
    }
    return NULL;
}
