#include "preload/adapter.h"

#include <armnn/ArmNN.hpp>

namespace
{

using Options = armnn::IRuntime::CreationOptions;

// Nothing calls this. It names a function of Arm NN's that takes a std::string, so that this
// library fails to load beside an Arm NN whose strings, and so whose options, are laid out otherwise.
[[gnu::used]] armnn::Exception require_the_same_strings(const std::string &text)
{
    return armnn::Exception(text);
}

// Arm NN feeds an application's own packet handlers only in place of a recorder.
bool can_profile(const void *options)
{
    const auto &profiling = static_cast<const Options *>(options)->m_ProfilingOptions;
    return !profiling.m_EnableProfiling || !profiling.m_FileOnly ||
           profiling.m_LocalPacketHandlers.empty();
}

void *create_runtime(create_runtime_fn *original, const void *given)
{
    Options options = *static_cast<const Options *>(given);
    auto &profiling = options.m_ProfilingOptions;
    // An application gets the capture files that it would have got, and no others.
    if (!profiling.m_EnableProfiling)
        profiling = {};
    profiling.m_EnableProfiling = true;
    profiling.m_TimelineEnabled = true;
    profiling.m_FileOnly = false;
    return original(&options);
}

} // namespace

const adapter tldecode_adapter = {can_profile, create_runtime, nullptr};
