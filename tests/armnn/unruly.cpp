// A real Arm NN application, with the default options, that does what servers and daemons do.
#include <armnn/ArmNN.hpp>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

namespace
{

// Enough to use up every buffer several times.
constexpr int many = 5000;

class Model
{
  public:
    Model()
    {
        const armnn::INetworkPtr network = armnn::INetwork::Create();
        armnn::IOutputSlot &input = network->AddInputLayer(0, "input")->GetOutputSlot(0);
        armnn::IConnectableLayer *floor = network->AddFloorLayer("floor");
        input.SetTensorInfo(info);
        input.Connect(floor->GetInputSlot(0));
        floor->GetOutputSlot(0).SetTensorInfo(info);
        floor->GetOutputSlot(0).Connect(network->AddOutputLayer(0, "output")->GetInputSlot(0));
        runtime->LoadNetwork(id, Optimize(*network, {"CpuRef"}, runtime->GetDeviceSpec()));
#if ARMNN_MAJOR_VERSION >= 26
        info.SetConstant();
#endif
    }

    void infer(int times)
    {
        for (int i = 0; i < times; i++) {
            const float input = 2.5;
            float output = 0;
            runtime->EnqueueWorkload(id, {{0, {info, &input}}}, {{0, {info, &output}}});
            if (output != 2)
                std::abort();
        }
    }

  private:
    armnn::IRuntimePtr runtime = armnn::IRuntime::Create({});
    armnn::TensorInfo info{{1, 1}, armnn::DataType::Float32};
    armnn::NetworkId id = 0;
};

// The child goes on with its parent's runtime, and destroys it.
void forks()
{
    Model model;
    model.infer(10);
    const pid_t child = fork();
    model.infer(many);
    int status = 0;
    if (child > 0 && (wait(&status) != child || status != 0))
        std::abort();
}

void has_two_runtimes()
{
    Model first;
    Model second;
    std::thread other([&] { second.infer(many); });
    first.infer(many);
    other.join();
}

// The signal would be fatal to any thread that has not blocked it.
void waits_for_a_signal()
{
    Model model;
    model.infer(10);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
    kill(getpid(), SIGUSR1);
    sigwaitinfo(&wanted, nullptr);
}

void exits_in_a_handler()
{
    Model model;
    model.infer(10);
    (void)std::signal(SIGALRM, [](int) { std::exit(0); });
    (void)std::raise(SIGALRM);
}

void exits_in_a_thread()
{
    Model model;
    model.infer(10);
    std::thread([] { std::exit(0); }).join();
}

// Says "started", and waits for a line of input.
void steps()
{
    Model model;
    model.infer(10);
    std::cout << "started" << std::endl;
    std::cin.get();
    model.infer(many);
}

} // namespace

int main(int argc, char **argv)
{
    const std::map<std::string, void (*)()> habits = {
        {"fork", forks},
        {"runtimes", has_two_runtimes},
        {"sigwait", waits_for_a_signal},
        {"exit-in-handler", exits_in_a_handler},
        {"exit-in-thread", exits_in_a_thread},
        {"step", steps},
    };
    habits.at(argc == 2 ? argv[1] : "")();
    std::cout << "finished\n";
    return 0;
}
