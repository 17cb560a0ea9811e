// A real Arm NN application that creates its runtime with the default options.
#include "application.hpp"

#include <chrono>
#include <cstdlib>
#include <thread>

namespace
{

const char *const usage = R"(usage: plain [OPTION...]
Run a network whose layers are input, conv1, conv2, ... and output. Each convolution is 3 x 3,
from 8 channels to 8. Later releases of Arm NN add a layer of weights for each: weights1, ...

  --layers N      how many, counting the input and the output (5)
  --inferences N  how many (10)
  --pause US      microseconds after each (0)
  --side N        the height and width of the image (8)
  --heavy NAME    make that convolution 3 x 9, which is three times the work
  --abandon       exit without destroying the runtime
)";

struct Options {
    unsigned long layers = 5;
    unsigned long inferences = 10;
    unsigned long pause_us = 0;
    unsigned long side = 8;
    std::string heavy;
    bool abandon = false;
};

constexpr armnn::LayerBindingId binding = 0;
constexpr unsigned channels = 8;
constexpr unsigned kernel_height = 3;

Options options_from(const Words &words)
{
    Options options;
    parse(words, usage,
          {{"--layers", &options.layers},
           {"--inferences", &options.inferences},
           {"--pause", &options.pause_us},
           {"--side", &options.side},
           {"--heavy", &options.heavy},
           {"--abandon", &options.abandon}});
    if (options.layers < 3)
        throw std::invalid_argument("a network has at least 3 layers");
    return options;
}

// Weights that copy the image: the middle of the kernel takes each channel to itself.
std::vector<float> identity(unsigned kernel_width)
{
    const size_t area = kernel_height * kernel_width;
    std::vector<float> weights(channels * area * channels);
    for (size_t channel = 0; channel < channels; channel++)
        weights[(channel * area + area / 2) * channels + channel] = 1;
    return weights;
}

armnn::IConnectableLayer *add_convolution(armnn::INetwork &network, const Options &options,
                                          unsigned long number)
{
    const std::string name = "conv" + std::to_string(number);
    const unsigned kernel_width = name == options.heavy ? 9 : 3;
    const std::vector<float> values = identity(kernel_width);
    const armnn::ConstTensor weights(
        constant({{channels, kernel_height, kernel_width, channels}, armnn::DataType::Float32}),
        values);

    armnn::Convolution2dDescriptor descriptor;
    descriptor.m_DataLayout = armnn::DataLayout::NHWC;
    descriptor.m_StrideX = descriptor.m_StrideY = 1;
    descriptor.m_PadTop = descriptor.m_PadBottom = kernel_height / 2;
    descriptor.m_PadLeft = descriptor.m_PadRight = kernel_width / 2;
#if ARMNN_MAJOR_VERSION >= 29
    auto *layer = network.AddConvolution2dLayer(descriptor, name.c_str());
    auto *source = network.AddConstantLayer(weights, ("weights" + std::to_string(number)).c_str());
    source->GetOutputSlot(0).SetTensorInfo(weights.GetInfo());
    source->GetOutputSlot(0).Connect(layer->GetInputSlot(1));
    return layer;
#else
    return network.AddConvolution2dLayer(descriptor, weights, armnn::EmptyOptional(), name.c_str());
#endif
}

armnn::TensorInfo image_info(const Options &options)
{
    const auto side = static_cast<unsigned>(options.side);
    return {{1, side, side, channels}, armnn::DataType::Float32};
}

armnn::INetworkPtr build(const Options &options)
{
    armnn::INetworkPtr network = armnn::INetwork::Create();
    armnn::IConnectableLayer *last = network->AddInputLayer(binding, "input");
    const auto append = [&](armnn::IConnectableLayer *layer) {
        last->GetOutputSlot(0).SetTensorInfo(image_info(options));
        last->GetOutputSlot(0).Connect(layer->GetInputSlot(0));
        last = layer;
    };
    for (unsigned long i = 1; i < options.layers - 1; i++)
        append(add_convolution(*network, options, i));
    append(network->AddOutputLayer(binding, "output"));
    return network;
}

void infer(armnn::IRuntime &runtime, armnn::NetworkId id, const armnn::TensorInfo &info)
{
    const std::vector<float> input(info.GetNumElements(), 2);
    std::vector<float> output(input.size());
    runtime.EnqueueWorkload(id, {{binding, {constant(info), input.data()}}},
                            {{binding, {info, output.data()}}});
    if (output != input)
        throw std::runtime_error("an inference gave the wrong answer");
}

void run(const Options &options)
{
    const armnn::IRuntimePtr runtime = armnn::IRuntime::Create({});
    const armnn::NetworkId id = load(*runtime, *build(options));
    for (unsigned long i = 0; i < options.inferences; i++) {
        infer(*runtime, id, image_info(options));
        std::this_thread::sleep_for(std::chrono::microseconds(options.pause_us));
    }
    std::cout << "finished\n";
    if (options.abandon)
        std::exit(0);
}

} // namespace

int main(int argc, char **argv)
{
    return exit_status_of("plain", [&] { run(options_from({argv + 1, argv + argc})); });
}
