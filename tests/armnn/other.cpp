// Stands for an Arm NN of another release, or one that is linked into a plug-in. Its functions have
// the names of the real ones, and its options are laid out otherwise.
#include <cstdio>

namespace armnn
{

struct IRuntime {
    struct CreationOptions {
        int number;
    };
    static const void *CreateRaw(const CreationOptions &options);
};

[[gnu::noinline]] const void *IRuntime::CreateRaw(const CreationOptions &options)
{
    return &options;
}

} // namespace armnn

int main()
{
    const armnn::IRuntime::CreationOptions options{7};
    std::puts(armnn::IRuntime::CreateRaw(options) == &options ? "untouched" : "changed");
    return 0;
}
