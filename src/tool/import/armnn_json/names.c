#include "import/armnn_json/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/compiler.h"
#include "import/armnn_json/parse.h"

static void copy_label(const char *key, char name[JSON_NAME_SIZE])
{
    (void)snprintf(name, JSON_NAME_SIZE, "%.*s",
                   (int)TLD_MIN(json_label_length(key), JSON_NAME_SIZE), key);
}

static bool cut_ending(char *name, const char *ending)
{
    const size_t length = strlen(name);
    const bool has_it =
        length > strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0;
    if (has_it)
        name[length - strlen(ending)] = '\0';
    return has_it;
}

static void remove_at(char *at, size_t length)
{
    memmove(at, at + length, strlen(at + length) + 1);
}

bool json_workload_name(const char *key, char name[JSON_NAME_SIZE], const char **backend)
{
    static const struct {
        const char *prefix, *backend;
    } backends[] = {
        {"Ref", "CpuRef"},    {"Neon", "CpuAcc"},     {"Cl", "GpuAcc"},
        {"GpuFsa", "GpuFsa"}, {"TosaRef", "TosaRef"}, {"EthosN", "EthosNAcc"},
    };
    copy_label(key, name);
    if (!cut_ending(name, "_Execute"))
        return false;
    (void)cut_ending(name, "Workload");

    /* Later releases can put the layer's own name and an underscore first. */
    char *underscore = strrchr(name, '_');
    char *const starts[] = {name, underscore ? underscore + 1 : name};
    *backend = NULL;
    for (size_t i = 0; !*backend && i < TLD_COUNT(starts) * TLD_COUNT(backends); i++) {
        char *start = starts[i / TLD_COUNT(backends)];
        const char *prefix = backends[i % TLD_COUNT(backends)].prefix;
        if (strncmp(start, prefix, strlen(prefix)) == 0 &&
            isupper((unsigned char)start[strlen(prefix)])) {
            *backend = backends[i % TLD_COUNT(backends)].backend;
            remove_at(start, strlen(prefix));
        }
    }
    return true;
}

bool json_kernel_name(const char *key, char name[JSON_NAME_SIZE])
{
    copy_label(key, name);
    const char *timer = strstr(name, "KernelTimer/");
    const char *colon = timer ? strchr(timer, ':') : NULL;
    if (!colon)
        return false;
    remove_at(name, (size_t)(colon + 1 - name) + (colon[1] == ' '));
    /* The work sizes would part the runs of one kernel. */
    static const char *const sizes[] = {" GWS[", " LWS["};
    for (size_t i = 0; i < TLD_COUNT(sizes); i++) {
        char *found = strstr(name, sizes[i]);
        if (found)
            *found = '\0';
    }
    return true;
}
