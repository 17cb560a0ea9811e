// A real Arm NN application with a known network, for the end-to-end tests and the benchmark.
#include "application.hpp"

#include <tldecode/trace.h>

#include <array>
#include <chrono>
#include <thread>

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
    unsigned long pause_us = 300;
    bool no_timeline = false;
    std::string file;
    bool step = false;
};

constexpr armnn::LayerBindingId binding = 0;
constexpr unsigned width = 4;
using Values = std::array<float, width>;

Options options_from(const Words &words)
{
    Options options;
    parse(words, usage,
          {{"--layers", &options.layers},
           {"--inferences", &options.inferences},
           {"--pause", &options.pause_us},
           {"--no-timeline", &options.no_timeline},
           {"--file", &options.file},
           {"--step", &options.step}});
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
    profiling.m_TimelineEnabled = !options.no_timeline;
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

void infer(armnn::IRuntime &runtime, armnn::NetworkId id)
{
    const Values input{-1, 2, -3, 4};
    Values output{};
    const armnn::InputTensors inputs{
        {binding, {constant(runtime.GetInputTensorInfo(id, binding)), &input}}};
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
        std::this_thread::sleep_for(std::chrono::microseconds(options.pause_us));
    }
}

} // namespace

int main(int argc, char **argv)
{
    return exit_status_of("chain", [&] {
        run(options_from({argv + 1, argv + argc}));
        std::cout << "finished\n";
    });
}
