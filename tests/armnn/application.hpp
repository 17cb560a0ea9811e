// What the Arm NN applications of the tests have in common.
#ifndef TLD_TESTS_APPLICATION_HPP
#define TLD_TESTS_APPLICATION_HPP

#include <armnn/ArmNN.hpp>

#include <functional>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

using Words = std::vector<std::string>;

// Where an option's value goes. One that goes to a bool is a flag, and takes no value.
class Setting
{
  public:
    Setting(bool *to) : flag(to)
    {
    }

    Setting(unsigned long *to) : number(to)
    {
    }

    Setting(std::string *to) : text(to)
    {
    }

    bool takes_value() const
    {
        return flag == nullptr;
    }

    void set(const std::string &value) const
    {
        if (flag != nullptr)
            *flag = true;
        else if (number != nullptr)
            *number = std::stoul(value);
        else
            *text = value;
    }

  private:
    bool *flag = nullptr;
    unsigned long *number = nullptr;
    std::string *text = nullptr;
};

inline void parse(const Words &words, const char *usage,
                  const std::map<std::string, Setting> &settings)
{
    for (auto word = words.begin(); word != words.end(); ++word) {
        const auto option = settings.find(*word);
        if (option == settings.end() || (option->second.takes_value() && ++word == words.end()))
            throw std::invalid_argument(usage);
        option->second.set(*word);
    }
}

// Later releases refuse weights and inputs that are not marked so. The mark came with 21.08.
inline armnn::TensorInfo constant(const armnn::TensorInfo &info)
{
#if ARMNN_MAJOR_VERSION >= 26
    return {info.GetShape(), info.GetDataType(), 0, 0, true};
#else
    return info;
#endif
}

inline armnn::NetworkId load(armnn::IRuntime &runtime, const armnn::INetwork &network)
{
    auto optimized = armnn::Optimize(network, {armnn::Compute::CpuRef}, runtime.GetDeviceSpec());
    armnn::NetworkId id = 0;
    std::string error;
    if (runtime.LoadNetwork(id, std::move(optimized), error) != armnn::Status::Success)
        throw std::runtime_error(error);
    return id;
}

// For main() to return: 1 after saying what `work` threw, and otherwise 0.
inline int exit_status_of(const char *program, const std::function<void()> &work)
{
    try {
        work();
    } catch (const std::exception &error) {
        std::cerr << program << ": " << error.what() << '\n';
        return 1;
    }
    return 0;
}

#endif
