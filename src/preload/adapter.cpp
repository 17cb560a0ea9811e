#include "preload/adapter.h"

#include <armnn/ArmNN.hpp>

#include <csignal>

#ifdef HAVE_ARMNN_STRATEGY
#include <client/include/TimelineUtilityMethods.hpp>

#include "preload/labels.hpp"
#endif

namespace
{

using Options = armnn::IRuntime::CreationOptions;

// Nothing calls this. It names a function of Arm NN's that takes a std::string, so that this
// library fails to load beside an Arm NN whose strings, and so whose options, are laid out
// otherwise.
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

// Threads inherit this. Arm NN's would otherwise take signals that the application means to wait
// for, abort when one interrupts their poll(), and raise SIGPIPE once the recorder has gone.
class SignalsBlocked
{
  public:
    SignalsBlocked()
    {
        sigset_t blocked;
        sigfillset(&blocked);
        for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP})
            sigdelset(&blocked, fault);
        pthread_sigmask(SIG_BLOCK, &blocked, &before);
    }

    ~SignalsBlocked()
    {
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }

  private:
    sigset_t before{};
};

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
    const SignalsBlocked meanwhile;
    return original(&options);
}

#ifdef HAVE_ARMNN_STRATEGY

// They go through Arm NN's own writer, and so take their GUIDs from its count.
void send_labels(const std::vector<Label> &labels, arm::pipe::IProfilingService &service)
{
    const auto timeline = arm::pipe::TimelineUtilityMethods::GetTimelineUtils(service);
    if (!timeline)
        return; // it is off
    for (const Label &label : labels)
        timeline->MarkEntityWithLabel(label.layer, label.value, timeline->DeclareLabel(label.key));
    timeline->Commit();
}

// The application must never see an exception that our work caused.
template <typename Work> void attempt(note_fn *note, Work work)
{
    try {
        work();
    } catch (const std::exception &error) {
        note(NOTE_UNDESCRIBED, error.what());
    }
}

// Loading frees the weights, so the walk comes before. It declares the layers, so labels come
// after.
void *load_network(load_network_fn *original, void *self, void *network, const void *properties,
                   void *service, note_fn *note)
{
    const auto &owner = *static_cast<std::unique_ptr<armnn::IOptimizedNetwork> *>(network);
    std::vector<Label> labels;
    attempt(note, [&] { labels = label_layers(*owner); });
    void *loaded = original(self, network, properties, service);
    attempt(note,
            [&] { send_labels(labels, *static_cast<arm::pipe::IProfilingService *>(service)); });
    return loaded;
}

#else
constexpr auto load_network = nullptr;
#endif

} // namespace

const adapter tldecode_adapter = {can_profile, create_runtime, load_network};
