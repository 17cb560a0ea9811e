// A real application of Arm NN 23.08 or later, with one layer of each kind that has weights. It
// runs three inferences.
#include "application.hpp"

namespace
{

using namespace armnn;

TensorInfo floats(const TensorShape &shape, bool constant = false)
{
    return {shape, DataType::Float32, 0, 0, constant};
}

struct Builder {
    INetworkPtr network = INetwork::Create();
    IConnectableLayer *last = nullptr;
    std::vector<float> zeros = std::vector<float>(1024);

    ConstTensor constant(const TensorShape &shape)
    {
        return {floats(shape, true), zeros.data()};
    }

    void append(IConnectableLayer *layer, const TensorShape &output)
    {
        if (last != nullptr)
            last->GetOutputSlot(0).Connect(layer->GetInputSlot(0));
        layer->GetOutputSlot(0).SetTensorInfo(floats(output));
        last = layer;
    }

    void append(IConnectableLayer *layer, const TensorShape &weights, const TensorShape &output)
    {
        const std::string name = std::string(layer->GetName()) + "_weights";
        auto &source = network->AddConstantLayer(constant(weights), name.c_str())->GetOutputSlot(0);
        source.SetTensorInfo(floats(weights, true));
        source.Connect(layer->GetInputSlot(1));
        append(layer, output);
    }
};

template <typename Descriptor> Descriptor strided(unsigned down, unsigned across)
{
    Descriptor descriptor;
    descriptor.m_DataLayout = DataLayout::NHWC;
    descriptor.m_StrideY = down;
    descriptor.m_StrideX = across;
    return descriptor;
}

INetworkPtr build()
{
    auto pool = strided<Pooling2dDescriptor>(2, 2);
    pool.m_PoolHeight = pool.m_PoolWidth = 2;

    Builder chain;
    INetwork &network = *chain.network;
    chain.append(network.AddInputLayer(0, "input"), {1, 13, 8, 3});
    chain.append(network.AddConvolution2dLayer(strided<Convolution2dDescriptor>(2, 1), "conv"),
                 {4, 3, 3, 3}, {1, 6, 6, 4});
    chain.append(network.AddActivationLayer({ActivationFunction::ReLu}, "relu"), {1, 6, 6, 4});
    chain.append(network.AddDepthwiseConvolution2dLayer(
                     strided<DepthwiseConvolution2dDescriptor>(1, 1), "depthwise"),
                 {1, 3, 3, 4}, {1, 4, 4, 4});
    chain.append(network.AddPooling2dLayer(pool, "pool"), {1, 2, 2, 4});
    chain.append(network.AddTransposeConvolution2dLayer(
                     strided<TransposeConvolution2dDescriptor>(2, 2), chain.constant({2, 2, 2, 4}),
                     EmptyOptional(), "upsample"),
                 {1, 4, 4, 2});
    chain.append(network.AddFullyConnectedLayer({}, "dense"), {32, 10}, {1, 10});
    chain.append(network.AddBatchMatMulLayer({}, "product"), {10, 5}, {1, 5});
    chain.last->GetOutputSlot(0).Connect(network.AddOutputLayer(0, "output")->GetInputSlot(0));
    return std::move(chain.network);
}

void run()
{
    const IRuntimePtr runtime = IRuntime::Create({});
    const NetworkId id = load(*runtime, *build());

    const TensorInfo image = floats(runtime->GetInputTensorInfo(id, 0).GetShape(), true);
    const TensorInfo scores = runtime->GetOutputTensorInfo(id, 0);
    const std::vector<float> input(image.GetNumElements());
    std::vector<float> output(scores.GetNumElements());
    for (int i = 0; i < 3; i++)
        runtime->EnqueueWorkload(id, {{0, {image, input.data()}}}, {{0, {scores, output.data()}}});
}

} // namespace

int main()
{
    return exit_status_of("mixed", [] {
        run();
        std::cout << "finished\n";
    });
}
