/*
 * onert, the runtime of Samsung's ONE, has a track for each subgraph's inferences and one for each
 * of its backends. Over the years it has named them so:
 *
 *   inference          its tid                      operator         its tid
 *   Graph              runtime                      $0 Conv2D (+5)   cpu
 *   $0 subg            $0 sess, $0 subg             $3 Add           $0 sess, $0 subg, cpu
 *   #0 model $0 subg   $0 sess, #0 model $0 subg    @3 Add           the same way
 */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "import/chrome/trace.h"
#include "profile/operators.h"

static const char first_tid[] = "runtime";

/* Where Arm NN's name is another. */
static const struct {
    const char *word;
    const char *op_type;
} operators[] = {
    {"Add", "Addition"},
    {"ArgMax", "ArgMinMax"},
    {"AvgPool2D", "Pooling2d"},
    {"BinaryArithmetic", "ElementwiseBinary"},
    {"Div", "Division"},
    {"ElementwiseActivation", "Activation"},
    {"MaxPool2D", "Pooling2d"},
    {"Mul", "Multiplication"},
    {"Pack", "Stack"},
    {"Pool2D", "Pooling2d"},
    {"Split", "Splitter"},
    {"Sub", "Subtraction"},
    {"TransposeConv", "TransposeConvolution2d"},
    {"Unpack", "Splitter"},
};

/* What follows "$3 " or "@3 ", or NULL if the name is no operator's. */
static const char *after_position(const char *name)
{
    const size_t digits = *name == '$' || *name == '@' ? strspn(name + 1, "0123456789") : 0;
    return digits > 0 && name[1 + digits] == ' ' ? name + digits + 2 : NULL;
}

/* ONE's own word if Arm NN has none, and NULL for several operators that were timed as one. */
static const char *operator_of(const char *word)
{
    if (!*word || strchr(word, ' '))
        return NULL;
    for (size_t i = 0; i < TLD_COUNT(operators); i++)
        if (strcmp(word, operators[i].word) == 0)
            return operators[i].op_type;
    const char *op_type = tld_operator_named(word);
    return op_type ? op_type : word;
}

/* "shape(1 224 224 3)" becomes "1x224x224x3". */
tld_status onert_take_shape(struct trace *trace, struct json_object *args, struct label *label)
{
    const char *text = member_text(args, "input_shape_0");
    char shape[128];
    char closing;
    if (!text || label->shape_varies ||
        sscanf(text, "shape(%127[0123456789 ]%c", shape, &closing) != 2 || closing != ')')
        return TLD_OK;
    for (char *space = shape; (space = strchr(space, ' '));)
        *space = space[1] ? 'x' : '\0';
    const char **known = &label->details.input_shape;
    label->shape_varies = *known && strcmp(*known, shape) != 0;
    return trace_keep(trace, label->shape_varies ? NULL : shape, known);
}

static bool is_inference(const char *tid, const char *name)
{
    if (strcmp(tid, first_tid) == 0)
        return strcmp(name, "Graph") == 0;
    const char *comma = strchr(tid, ',');
    return comma && tld_glob("$* sess, *$* subg", tid) && comma[1] && strcmp(comma + 2, name) == 0;
}

/* The network whose inferences have the first `length` bytes of `tid` for their own. */
static tld_status find_network(struct trace *trace, tld_id process, const char *tid, size_t length,
                               struct entry **entry)
{
    char *text = strndup(tid, length);
    const tld_status status =
        text ? trace_find(trace, (struct key){TABLE_NETWORK, {process}, text}, entry)
             : TLD_E_MEMORY;
    free(text);
    return status;
}

static tld_status place_inference(struct trace *trace, const struct track *track,
                                  struct label *label)
{
    struct entry *entry;
    TLD_TRY(find_network(trace, track->process, track->tid, strlen(track->tid), &entry));
    if (entry->id == TLD_NONE)
        TLD_TRY(tld_profile_add_network(trace->profile, &entry->id));
    label->role = ROLE_INFERENCE;
    label->network = entry->id;
    return TLD_OK;
}

/* Its layer is made when it first runs, so that layers are in order of execution. */
static tld_status place_operator(struct trace *trace, const struct track *track,
                                 struct label *label)
{
    struct entry *entry;
    const char *backend = track->tid;
    if (tld_glob("$* sess, *$* subg, *", track->tid)) {
        const char *comma = strstr(track->tid, " subg, ") + strlen(" subg");
        backend = comma + strlen(", ");
        TLD_TRY(
            find_network(trace, track->process, track->tid, (size_t)(comma - track->tid), &entry));
        if (entry->id == TLD_NONE)
            TLD_TRY(tld_profile_add_network(trace->profile, &entry->id));
    } else {
        TLD_TRY(find_network(trace, track->process, first_tid, strlen(first_tid), &entry));
    }
    if (entry->id == TLD_NONE)
        return TLD_OK;
    label->role = ROLE_LAYER;
    label->network = entry->id;
    label->backend = backend;
    label->details.op_type = operator_of(after_position(label->name));
    return TLD_OK;
}

tld_status onert_add_networks(struct trace *trace)
{
    for (size_t i = 0; i < trace->labels.count; i++) {
        struct label *label = &trace->labels.at[i];
        const struct track *track = &trace->tracks.at[label->track];
        if (!label->is_exported && is_inference(track->tid, label->name))
            TLD_TRY(place_inference(trace, track, label));
    }
    for (size_t i = 0; i < trace->labels.count; i++) {
        struct label *label = &trace->labels.at[i];
        if (!label->is_exported && label->role == ROLE_REGION && after_position(label->name))
            TLD_TRY(place_operator(trace, &trace->tracks.at[label->track], label));
    }
    return TLD_OK;
}
