// A real Arm NN application with a known network, for the end-to-end tests and the benchmark.
#include <armnn/ArmNN.hpp>
#include <tldecode/trace.h>

#include <array>
#include <chrono>
#include <iostream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <sched.h>
#include <sys/resource.h>

namespace
{

const char *const usage = R"(usage: chain [OPTION...]
Run a network whose layers are input, relu1, relu2, ... and output, with profiling on.

  --layers N      how many, counting the input and the output (5)
  --inferences N  how many (10)
  --pause US      microseconds after each; with too few, Arm NN runs out of buffers (300)
  --no-timeline   leave it to the recorder to turn the timeline on
  --file PATH     have Arm NN write the capture, and connect to no recorder
  --step          once "started" and again "halfway", say so and wait for a line of input
)";

struct Options {
    unsigned long layers = 5;
    unsigned long inferences = 10;
    std::chrono::microseconds pause{300};
    bool timeline = true;
    std::string file;
    bool step = false;
};

constexpr armnn::LayerBindingId binding = 0;
constexpr unsigned width = 4;
using Values = std::array<float, width>;

Options parse(const std::vector<std::string> &words)
{
    Options options;
    for (size_t i = 0; i < words.size(); i++) {
        const std::string &word = words[i];
        const bool has_value = i + 1 < words.size();
        if (word == "--layers" && has_value)
            options.layers = std::stoul(words[++i]);
        else if (word == "--inferences" && has_value)
            options.inferences = std::stoul(words[++i]);
        else if (word == "--pause" && has_value)
            options.pause = std::chrono::microseconds(std::stoul(words[++i]));
        else if (word == "--file" && has_value)
            options.file = words[++i];
        else if (word == "--no-timeline")
            options.timeline = false;
        else if (word == "--step")
            options.step = true;
        else
            throw std::invalid_argument(usage);
    }
    if (options.layers < 3)
        throw std::invalid_argument("a chain has at least 3 layers");
    return options;
}

void stay_on_this_core()
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        std::cerr << "chain: cannot stay on one core\n";
}

// Arm NN throws if its sending thread falls a few inferences behind. So that thread shares our
// core, where whatever delays it delays us too, and has the higher priority.
armnn::IRuntimePtr start_runtime(const Options &options)
{
    armnn::IRuntime::CreationOptions creation;
    auto &profiling = creation.m_ProfilingOptions;
    profiling.m_EnableProfiling = true;
    profiling.m_TimelineEnabled = options.timeline;
    profiling.m_FileOnly = !options.file.empty();
    profiling.m_OutgoingCaptureFile = options.file;

    stay_on_this_core();
    armnn::IRuntimePtr runtime = armnn::IRuntime::Create(creation);
    setpriority(PRIO_PROCESS, 0, 10); // On Linux, of this thread alone.
    return runtime;
}

armnn::INetworkPtr build_chain(unsigned long layers)
{
    armnn::ActivationDescriptor relu;
    relu.m_Function = armnn::ActivationFunction::ReLu;

    armnn::INetworkPtr network = armnn::INetwork::Create();
    armnn::IConnectableLayer *last = network->AddInputLayer(binding, "input");
    const auto append = [&last](armnn::IConnectableLayer *layer) {
        last->GetOutputSlot(0).SetTensorInfo({{1, width}, armnn::DataType::Float32});
        last->GetOutputSlot(0).Connect(layer->GetInputSlot(0));
        last = layer;
    };
    for (unsigned long i = 1; i < layers - 1; i++)
        append(network->AddActivationLayer(relu, ("relu" + std::to_string(i)).c_str()));
    append(network->AddOutputLayer(binding, "output"));
    return network;
}

armnn::NetworkId load(armnn::IRuntime &runtime, const armnn::INetwork &network)
{
    auto optimized = armnn::Optimize(network, {armnn::Compute::CpuRef}, runtime.GetDeviceSpec());
    armnn::NetworkId id = 0;
    std::string error;
    if (runtime.LoadNetwork(id, std::move(optimized), error) != armnn::Status::Success)
        throw std::runtime_error(error);
    return id;
}

// Later releases refuse an input that is not marked as constant. The mark came with 21.08.
armnn::TensorInfo input_info(armnn::IRuntime &runtime, armnn::NetworkId id)
{
    armnn::TensorInfo info = runtime.GetInputTensorInfo(id, binding);
#if ARMNN_MAJOR_VERSION >= 26
    info.SetConstant();
#endif
    return info;
}

void infer(armnn::IRuntime &runtime, armnn::NetworkId id)
{
    const Values input{-1, 2, -3, 4};
    Values output{};
    const armnn::InputTensors inputs{{binding, {input_info(runtime, id), &input}}};
    const armnn::OutputTensors outputs{
        {binding, {runtime.GetOutputTensorInfo(id, binding), &output}}};
    {
        TLD_TRACE_REGION("enqueue");
        runtime.EnqueueWorkload(id, inputs, outputs);
    }
    if (output != Values{0, 2, 0, 4})
        throw std::runtime_error("an inference gave the wrong answer");
}

// Lets a test act at a known point of the run, however busy the machine is.
void step(const Options &options, const char *point)
{
    if (!options.step)
        return;
    std::cout << point << '\n' << std::flush;
    std::string line;
    std::getline(std::cin, line);
}

void run(const Options &options)
{
    const armnn::IRuntimePtr runtime = start_runtime(options);
    step(options, "started");
    const armnn::NetworkId id = load(*runtime, *build_chain(options.layers));
    for (unsigned long i = 0; i < options.inferences; i++) {
        if (i == options.inferences / 2)
            step(options, "halfway");
        infer(*runtime, id);
        std::this_thread::sleep_for(options.pause);
    }
}

} // namespace

int main(int argc, char **argv)
{
    try {
        run(parse({argv + 1, argv + argc}));
    } catch (const std::exception &error) {
        std::cerr << "chain: " << error.what() << '\n';
        return 1;
    }
    std::cout << "finished\n";
    return 0;
}
