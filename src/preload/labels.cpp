#include "preload/labels.hpp"

#include <armnn/IStrategy.hpp>
#include <common/include/ProfilingGuid.hpp>

namespace
{

using armnn::LayerType;
using std::string;

// An empty text says nothing.
struct Operation {
    string parameters;
    string data_layout;
    bool weights_are_second_input = false;
};

string joined(std::initializer_list<unsigned> numbers, const char *separator)
{
    string text;
    for (const unsigned number : numbers)
        text += (text.empty() ? "" : separator) + std::to_string(number);
    return text;
}

string shape_of(const armnn::TensorInfo &tensor)
{
    const armnn::TensorShape &shape = tensor.GetShape();
    if (shape.GetDimensionality() == armnn::Dimensionality::NotSpecified ||
        !shape.AreAllDimensionsSpecified())
        return "";
    string text;
    for (unsigned i = 0; i < shape.GetNumDimensions(); i++)
        text += (i > 0 ? "x" : "") + std::to_string(shape[i]);
    return text;
}

string flag(const char *name, bool is_set)
{
    return string(name) + (is_set ? "=yes" : "=no");
}

// Sizes are height by width, and padding is top, bottom, left and right.
template <typename Descriptor> string window(const Descriptor &of)
{
    return "stride=" + joined({of.m_StrideY, of.m_StrideX}, "x") +
           " pad=" + joined({of.m_PadTop, of.m_PadBottom, of.m_PadLeft, of.m_PadRight}, ",");
}

template <typename Descriptor> Operation convolution_2d(const Descriptor &of)
{
    return {window(of) + " dilation=" + joined({of.m_DilationY, of.m_DilationX}, "x") +
                flag(" bias", of.m_BiasEnabled),
            GetDataLayoutName(of.m_DataLayout), true};
}

Operation convolution_3d(const armnn::Convolution3dDescriptor &of)
{
    return {"stride=" + joined({of.m_StrideZ, of.m_StrideY, of.m_StrideX}, "x") + " pad=" +
                joined({of.m_PadFront, of.m_PadBack, of.m_PadTop, of.m_PadBottom, of.m_PadLeft,
                        of.m_PadRight},
                       ",") +
                " dilation=" + joined({of.m_DilationZ, of.m_DilationY, of.m_DilationX}, "x") +
                flag(" bias", of.m_BiasEnabled),
            GetDataLayoutName(of.m_DataLayout), true};
}

Operation transposed_convolution(const armnn::TransposeConvolution2dDescriptor &of)
{
    return {window(of) + flag(" bias", of.m_BiasEnabled), GetDataLayoutName(of.m_DataLayout)};
}

Operation fully_connected(const armnn::FullyConnectedDescriptor &of)
{
    return {flag("transpose", of.m_TransposeWeightMatrix) + flag(" bias", of.m_BiasEnabled), "",
            true};
}

Operation matrix_product(const armnn::BatchMatMulDescriptor &of)
{
    return {flag("transpose_x", of.m_TransposeX) + flag(" transpose_y", of.m_TransposeY),
            GetDataLayoutName(of.m_DataLayoutX), true};
}

Operation pooling(const armnn::Pooling2dDescriptor &of)
{
    return {string("function=") + GetPoolingAlgorithmAsCString(of.m_PoolType) +
                " size=" + joined({of.m_PoolHeight, of.m_PoolWidth}, "x") + " " + window(of),
            GetDataLayoutName(of.m_DataLayout)};
}

Operation resize(const armnn::ResizeDescriptor &of)
{
    return {string("method=") + GetResizeMethodAsCString(of.m_Method),
            GetDataLayoutName(of.m_DataLayout)};
}

Operation function(const char *name)
{
    return {string("function=") + name};
}

template <typename Descriptor> const Descriptor &as(const armnn::BaseDescriptor &descriptor)
{
    return static_cast<const Descriptor &>(descriptor);
}

Operation operation_of(LayerType type, const armnn::BaseDescriptor &of)
{
    using namespace armnn;
    switch (type) {
    case LayerType::Activation:
        return function(GetActivationFunctionAsCString(as<ActivationDescriptor>(of).m_Function));
    case LayerType::BatchMatMul:
        return matrix_product(as<BatchMatMulDescriptor>(of));
    case LayerType::Convolution2d:
        return convolution_2d(as<Convolution2dDescriptor>(of));
    case LayerType::Convolution3d:
        return convolution_3d(as<Convolution3dDescriptor>(of));
    case LayerType::DepthwiseConvolution2d:
        return convolution_2d(as<DepthwiseConvolution2dDescriptor>(of));
    case LayerType::ElementwiseBinary:
        return function(
            GetBinaryOperationAsCString(as<ElementwiseBinaryDescriptor>(of).m_Operation));
    case LayerType::ElementwiseUnary:
        return function(GetUnaryOperationAsCString(as<ElementwiseUnaryDescriptor>(of).m_Operation));
    case LayerType::FullyConnected:
        return fully_connected(as<FullyConnectedDescriptor>(of));
    case LayerType::Pooling2d:
        return pooling(as<Pooling2dDescriptor>(of));
    case LayerType::Resize:
        return resize(as<ResizeDescriptor>(of));
    case LayerType::TransposeConvolution2d:
        return transposed_convolution(as<TransposeConvolution2dDescriptor>(of));
    default:
        return {};
    }
}

struct Labeller final : armnn::IStrategy {
    std::vector<Label> labels;

    void ExecuteStrategy(const armnn::IConnectableLayer *layer,
                         const armnn::BaseDescriptor & /*descriptor*/,
                         const std::vector<armnn::ConstTensor> &constants, const char * /*name*/,
                         armnn::LayerBindingId /*binding*/) override
    {
        const auto add = [&](const char *key, const string &value) {
            if (!value.empty())
                labels.push_back({layer->GetGuid(), key, value});
        };
        const Operation operation = operation_of(layer->GetType(), layer->GetParameters());
        const unsigned inputs = layer->GetNumInputSlots();
        add("operator", GetLayerTypeAsCString(layer->GetType()));
        if (inputs > 0)
            add("input_shape", shape_of(layer->GetInputSlot(0).GetTensorInfo()));
        if (operation.weights_are_second_input && inputs > 1)
            add("weights_shape", shape_of(layer->GetInputSlot(1).GetTensorInfo()));
        if (layer->GetType() == LayerType::TransposeConvolution2d && !constants.empty())
            add("weights_shape", shape_of(constants[0].GetInfo()));
        if (layer->GetNumOutputSlots() > 0) {
            const armnn::TensorInfo &output = layer->GetOutputSlot(0).GetTensorInfo();
            add("output_shape", shape_of(output));
            add("data_type", GetDataTypeName(output.GetDataType()));
        }
        add("data_layout", operation.data_layout);
        add("parameters", operation.parameters);
    }
};

} // namespace

std::vector<Label> label_layers(const armnn::IOptimizedNetwork &network)
{
    Labeller labeller;
    network.ExecuteStrategy(labeller);
    return labeller.labels;
}
