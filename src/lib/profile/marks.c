/* Tells what kind a layer is from the name that the TFLite parser or the optimiser gave it. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/finish.h"
#include "profile/store.h"

/* What comes before ":SUBGRAPH:POSITION" in the parser's names. */
/* clang-format off */
static const struct {
    const char *word;
    const char *op_type; /* NULL if it is the same */
} parsed[] = {
    {"Abs"}, {"BatchMatMul"}, {"Cast"}, {"DepthToSpace"}, {"Dequantize"}, {"DetectionPostProcess"},
    {"Equal"}, {"Exp"}, {"Floor"}, {"FullyConnected"}, {"Gather"}, {"GatherNd"}, {"Greater"},
    {"L2Normalization"}, {"Log"}, {"LogicalNot"}, {"LogSoftmax"}, {"Maximum"}, {"Mean"},
    {"Minimum"}, {"Neg"}, {"Pad"}, {"Prelu"}, {"Quantize"}, {"Reduce"}, {"Reshape"}, {"ReverseV2"},
    {"Rsqrt"}, {"ScatterNd"}, {"Shape"}, {"Sin"}, {"Slice"}, {"Softmax"}, {"SpaceToDepth"},
    {"Sqrt"}, {"StridedSlice"}, {"Tile"}, {"Transpose"},

    {"Activation:ELU", "Activation"}, {"Activation:GELU", "Activation"},
    {"Activation:HARDSWISH", "Activation"}, {"Activation:LEAKYRELU", "Activation"},
    {"Activation:RELU", "Activation"}, {"Activation:RELU6", "Activation"},
    {"Activation:SIGMOID", "Activation"}, {"Activation:TANH", "Activation"},
    {"Add", "Addition"}, {"ArgMax", "ArgMinMax"}, {"ArgMin", "ArgMinMax"},
    {"AveragePool2D", "Pooling2d"}, {"BatchToSpaceND", "BatchToSpaceNd"},
    {"Ceil", "ElementwiseUnary"}, {"Concatenation", "Concat"}, {"Conv2D", "Convolution2d"},
    {"Conv3D", "Convolution3d"}, {"DepthwiseConv2D", "DepthwiseConvolution2d"},
    {"Div", "Division"}, {"ExpandDims", "Reshape"}, {"GreaterOrEqual", "Comparison"},
    {"L2Pool2D", "Pooling2d"}, {"Less", "Comparison"}, {"LessOrEqual", "Comparison"},
    {"LRN", "Normalization"}, {"MaxPool2D", "Pooling2d"}, {"MirrorPad", "Pad"},
    {"Mul", "Multiplication"}, {"NotEqual", "Comparison"}, {"Pack", "Stack"}, {"PadV2", "Pad"},
    {"Power", "ElementwiseBinary"}, {"Resize:BILINEAR", "Resize"},
    {"Resize:NEARESTNEIGHBOR", "Resize"}, {"SpaceToBatchND", "SpaceToBatchNd"},
    {"Split", "Splitter"}, {"SplitV", "Splitter"}, {"Square", "Multiplication"},
    {"SquaredDifference", "ElementwiseBinary"}, {"Squeeze", "Reshape"}, {"Sub", "Subtraction"},
    {"TransposeConv", "TransposeConvolution2d"},
    {"UnidirectionalSequenceLSTM", "UnidirectionalSequenceLstm"}, {"Unpack", "Splitter"},
};
/* clang-format on */

/* The layers that are added between those of the model, or put in the place of one. */
static const struct {
    const char *pattern;
    const char *op_type;
} added[] = {
    {"\\[ * ([0-9]*) -> * ([0-9]*) ]", "MemCopy"},
    {"convert_fp32_to_fp16-[0-9]*-*", "ConvertFp32ToFp16"},
    {"convert_fp16_to_fp32-[0-9]*-*", "ConvertFp16ToFp32"},
    {"convert_fp32_to_bf16-[0-9]*-*", "ConvertFp32ToBf16"},
    {"convert_bf16_to_fp32-[0-9]*-*", "ConvertBf16ToFp32"},
    {"Reshape_for:*", "Reshape"},
    {"as_reshape-*", "Reshape"},
};

/* What follows a colon and a number; NULL if `text`, which may be NULL, does not start so. */
static const char *after_number(const char *text)
{
    const size_t digits = text && *text == ':' ? strspn(text + 1, "0123456789") : 0;
    return digits > 0 ? text + 1 + digits : NULL;
}

/* An operator's own activation becomes a layer, with one of these after the operator's name. */
static bool is_activation(const char *ending)
{
    return tld_same_text(ending, ":RELU") || tld_same_text(ending, ":RELU6") ||
           tld_same_text(ending, ":TANH");
}

static const char *parsed_operator(const char *name)
{
    if (!strchr(name, ':'))
        return NULL;
    for (size_t i = 0; i < TLD_COUNT(parsed); i++) {
        if (!tld_starts_with(name, parsed[i].word))
            continue;
        const char *ending = after_number(after_number(name + strlen(parsed[i].word)));
        if (is_activation(ending))
            return "Activation";
        if (tld_same_text(ending, ""))
            return parsed[i].op_type ? parsed[i].op_type : parsed[i].word;
    }
    return NULL;
}

/* The name of the layer that an activation was fused into, or a padding folded into. */
static const char *base_of(const char *name)
{
    static const char joint[] = "-into-";
    const char *found;
    while ((tld_starts_with(name, "fused-") || tld_starts_with(name, "folded-")) &&
           (found = strstr(name, joint)))
        name = found + strlen(joint);
    return name;
}

/* What feeds a layer. */
struct feed {
    bool by_any;
    bool by_namesake;
};

static const char *marked_operator(const char *name, struct feed feed)
{
    if (tld_starts_with(name, "Constant:"))
        return feed.by_any ? NULL : "Constant";
    for (size_t i = 0; i < TLD_COUNT(added); i++)
        if (tld_glob(added[i].pattern, name))
            return added[i].op_type;
    /* Where the parser makes several layers of one operator, its name describes only the first. */
    if (feed.by_namesake)
        return parsed_operator(name) && tld_starts_with(name, "Unpack:") ? "Reshape" : NULL;
    return parsed_operator(base_of(name));
}

tld_status tld_name_operators(tld_profile *profile)
{
    struct feed *feeds = calloc(profile->layers.count + 1, sizeof *feeds);
    if (!feeds)
        return TLD_E_MEMORY;
    for (size_t i = 0; i < profile->connections.count; i++) {
        const tld_id from = profile->connections.at[i].from;
        const tld_id to = profile->connections.at[i].to;
        feeds[to].by_any = true;
        feeds[to].by_namesake |=
            strcmp(profile->layers.at[from].name, profile->layers.at[to].name) == 0;
    }
    for (size_t id = 0; id < profile->layers.count; id++) {
        tld_layer *layer = &profile->layers.at[id];
        if (!layer->op_type && !layer->is_region)
            layer->op_type = marked_operator(layer->name, feeds[id]);
    }
    free(feeds);
    return TLD_OK;
}
