#include "profile/operators.h"

#include <string.h>
#include <strings.h>

#include "base/compiler.h"
#include "base/text.h"

/* Arm NN's names for the kinds of layer, and the backends' words for them. */
/* clang-format off */
static const struct {
    const char *op_type;
    const char *spelling; /* NULL if it is the same, but for the case of its letters */
} operators[] = {
    /* Arm NN's layer types. */
    {"Activation"}, {"Addition"}, {"ArgMinMax"}, {"BatchMatMul"}, {"BatchNormalization"},
    {"BatchToSpaceNd"}, {"BroadcastTo"}, {"Cast"}, {"ChannelShuffle"}, {"Comparison"}, {"Concat"},
    {"Constant"}, {"ConvertBf16ToFp32"}, {"ConvertFp16ToFp32"}, {"ConvertFp32ToBf16"},
    {"ConvertFp32ToFp16"}, {"Convolution2d"}, {"Convolution3d"}, {"Debug"}, {"DepthToSpace"},
    {"DepthwiseConvolution2d"}, {"Dequantize"}, {"DetectionPostProcess"}, {"Division"},
    {"ElementwiseBinary"}, {"ElementwiseUnary"}, {"FakeQuantization"}, {"Fill"}, {"Floor"},
    {"FullyConnected"}, {"Fused"}, {"Gather"}, {"GatherNd"}, {"Input"}, {"InstanceNormalization"},
    {"L2Normalization"}, {"LogicalBinary"}, {"LogSoftmax"}, {"Lstm"}, {"Maximum"}, {"Mean"},
    {"MemCopy"}, {"MemImport"}, {"Minimum"}, {"Multiplication"}, {"Normalization"}, {"Output"},
    {"Pad"}, {"Permute"}, {"Pooling2d"}, {"Pooling3d"}, {"PreCompiled"}, {"Prelu"}, {"QLstm"},
    {"Quantize"}, {"QuantizedLstm"}, {"Rank"}, {"Reduce"}, {"Reshape"}, {"Resize"}, {"ReverseV2"},
    {"ScatterNd"}, {"Shape"}, {"Slice"}, {"Softmax"}, {"SpaceToBatchNd"}, {"SpaceToDepth"},
    {"Splitter"}, {"Stack"}, {"StridedSlice"}, {"Subtraction"}, {"Tile"}, {"Transpose"},
    {"TransposeConvolution2d"}, {"UnidirectionalSequenceLstm"},

    /* Finer than the layer type, where a backend has a workload for each function. */
    {"Abs"}, {"Equal"}, {"Exp"}, {"FloorDiv"}, {"Greater"}, {"Log"}, {"LogicalAnd"}, {"LogicalNot"},
    {"LogicalOr"}, {"Neg"}, {"Rsqrt"}, {"Sin"}, {"Sqrt"},

    /* What others call them. */
    {"Concat", "Merger"},
    {"Convolution2d", "Conv2d"},
    {"DepthwiseConvolution2d", "DepthwiseConv2d"},
    {"DepthwiseConvolution2d", "DepthwiseConvolution"},
    {"MemCopy", "CopyMemGeneric"},
    {"MemImport", "ImportMemGeneric"},
    {"MemSync", "SyncMemGeneric"},
    {"Resize", "ResizeBilinear"},
};
/* clang-format on */

/* What follows an operator in the name of a workload that serves one data type. */
static const char *const data_types[] = {
    "",        "Float",    "Float16",  "Float32", "BFloat16", "Uint8",   "Signed32", "Signed64",
    "Boolean", "QAsymmU8", "QAsymmS8", "QSymmS8", "QSymmS16", "QAsymm8", "QSymm16",
};

const char *tld_operator_at(const char *text, size_t *length)
{
    const char *longest = NULL;
    *length = 0;
    for (size_t i = 0; i < TLD_COUNT(operators); i++) {
        const char *spelling = operators[i].spelling ? operators[i].spelling : operators[i].op_type;
        const size_t size = strlen(spelling);
        if (size > *length && strncasecmp(text, spelling, size) == 0 &&
            (text[size] < 'a' || text[size] > 'z')) {
            longest = operators[i].op_type;
            *length = size;
        }
    }
    return longest;
}

const char *tld_operator_named(const char *spelling)
{
    size_t length;
    const char *op_type = tld_operator_at(spelling, &length);
    for (size_t i = 0; op_type && i < TLD_COUNT(data_types); i++)
        if (strcmp(spelling + length, data_types[i]) == 0)
            return op_type;
    return NULL;
}

bool tld_is_copy(const char *op_type)
{
    return tld_same_text(op_type, "MemCopy") || tld_same_text(op_type, "MemImport") ||
           tld_same_text(op_type, "MemSync");
}

bool tld_is_inserted(const tld_layer *layer)
{
    return tld_is_copy(layer->op_type) ||
           (layer->op_type && tld_glob("Convert?*[0-9]To?*[0-9]", layer->op_type));
}

bool tld_only_hands_over(const char *op_type)
{
    return tld_is_copy(op_type) || tld_same_text(op_type, "Input") ||
           tld_same_text(op_type, "Output");
}

bool tld_is_gpu(const char *backend)
{
    return backend && strncmp(backend, "Gpu", 3) == 0;
}

bool tld_is_reference(const char *backend)
{
    return tld_same_text(backend, "CpuRef");
}
