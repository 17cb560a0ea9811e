#include "import/armnn_json/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "base/text.h"
#include "import/armnn_json/parse.h"
#include "profile/operators.h"
#include "profile/store.h"

enum {
    LONGEST_PREFIX = 32,
    LONGEST_FORMER_LABEL = 1023
};

static const char execute[] = "_Execute";
static const char kernel_timer[] = "KernelTimer/";

static bool ends_with(const char *text, size_t length, const char *ending)
{
    return length > strlen(ending) &&
           memcmp(text + length - strlen(ending), ending, strlen(ending)) == 0;
}

bool json_is_workload(const char *key)
{
    return ends_with(key, json_label_length(key), execute);
}

/* A workload's label without its endings: "conv1_RefConvolution2d". */
struct stem {
    char *text;
    char *class_name; /* the part after the layer's name, which is all of it before 23.08 */
    bool says_workload;
};

static bool copy_stem(struct stem *stem, const char *key, tld_arena *arena)
{
    const size_t length = json_label_length(key) - strlen(execute);
    stem->says_workload = ends_with(key, length, "Workload");
    stem->text =
        tld_arena_copy(arena, key, length - (stem->says_workload ? strlen("Workload") : 0));
    if (!stem->text)
        return false;
    char *underscore = strrchr(stem->text, '_');
    stem->class_name = underscore && underscore[1] ? underscore + 1 : stem->text;
    return true;
}

static bool has_prefix(const char *text, const char *prefix)
{
    return tld_starts_with(text, prefix) && isupper((unsigned char)text[strlen(prefix)]);
}

/* The backend of Arm's own whose prefix starts `text`, and the length of that prefix; or NULL. */
static const char *arm_backend_at(const char *text, size_t *length)
{
    static const struct {
        const char *prefix, *backend;
    } backends[] = {
        {"Ref", "CpuRef"},    {"Neon", "CpuAcc"},     {"Cl", "GpuAcc"},
        {"GpuFsa", "GpuFsa"}, {"TosaRef", "TosaRef"}, {"EthosN", "EthosNAcc"},
    };
    for (size_t i = 0; i < TLD_COUNT(backends); i++) {
        if (has_prefix(text, backends[i].prefix)) {
            *length = strlen(backends[i].prefix);
            return backends[i].backend;
        }
    }
    return NULL;
}

/* This and the next two give the length of a vendor's prefix, or 0. */
static size_t prefix_before_operator(const char *class_name)
{
    size_t length;
    for (size_t i = 1; i <= LONGEST_PREFIX && class_name[i]; i++)
        if (isupper((unsigned char)class_name[i]) && tld_operator_at(class_name + i, &length))
            return i;
    return 0;
}

static size_t shortest_learnt_prefix(const char *class_name, const struct json_vendors *vendors)
{
    size_t shortest = 0;
    for (size_t i = 0; i < vendors->count; i++)
        if (has_prefix(class_name, vendors->prefixes[i]) &&
            (shortest == 0 || strlen(vendors->prefixes[i]) < shortest))
            shortest = strlen(vendors->prefixes[i]);
    return shortest;
}

/* "Acme" in "AcmeBlur", and "NPU" in "NPUBlur". */
static size_t first_word(const char *class_name)
{
    const unsigned char *text = (const unsigned char *)class_name;
    for (size_t i = 1; i <= LONGEST_PREFIX && text[i]; i++)
        if (isupper(text[i]) && (!isupper(text[i - 1]) || islower(text[i + 1])))
            return i;
    return 0;
}

static bool may_be_a_vendors(const char *class_name)
{
    size_t length;
    return !arm_backend_at(class_name, &length) && !tld_operator_named(class_name);
}

void json_learn_vendor(struct json_vendors *vendors, const char *key, tld_arena *arena)
{
    struct stem stem;
    if (vendors->count == TLD_COUNT(vendors->prefixes) || !copy_stem(&stem, key, arena) ||
        !may_be_a_vendors(stem.class_name))
        return;
    const size_t length = prefix_before_operator(stem.class_name);
    if (length > 0 && shortest_learnt_prefix(stem.class_name, vendors) == 0) {
        stem.class_name[length] = '\0';
        vendors->prefixes[vendors->count++] = stem.class_name;
    }
}

static size_t vendor_prefix(const struct stem *stem, const struct json_vendors *vendors)
{
    size_t length = shortest_learnt_prefix(stem->class_name, vendors);
    if (length == 0)
        length = prefix_before_operator(stem->class_name);
    return length == 0 && stem->says_workload ? first_word(stem->class_name) : length;
}

struct json_name json_workload_name(const char *key, const struct json_vendors *vendors,
                                    tld_arena *arena)
{
    struct json_name name = {0};
    struct stem stem;
    if (!copy_stem(&stem, key, arena))
        return name;
    size_t prefix = 0;
    if (!may_be_a_vendors(stem.class_name))
        name.backend = arm_backend_at(stem.class_name, &prefix);
    else if ((prefix = vendor_prefix(&stem, vendors)) > 0)
        name.backend = tld_arena_copy(arena, stem.class_name, prefix);

    const char *spelling = stem.class_name + prefix;
    const char *known = tld_operator_named(spelling);
    name.op_type = known ? known : spelling;
    if (stem.class_name == stem.text) {
        name.layer = spelling;
    } else {
        stem.class_name[-1] = '\0';
        name.given = stem.text;
        name.layer = *stem.text ? stem.text : name.op_type;
    }
    return name;
}

/* It cut out the first prefix that it knew, trying the start of the layer's name first. */
struct json_name json_former_name(const char *key, tld_arena *arena)
{
    struct stem stem;
    if (json_label_length(key) > LONGEST_FORMER_LABEL || !copy_stem(&stem, key, arena))
        return (struct json_name){0};
    struct json_name name = {stem.text};
    char *const starts[] = {stem.text, stem.class_name};
    for (size_t i = 0, length; !name.backend && i < TLD_COUNT(starts); i++)
        if ((name.backend = arm_backend_at(starts[i], &length)))
            memmove(starts[i], starts[i] + length, strlen(starts[i] + length) + 1);
    return name;
}

bool json_is_kernel(const char *key)
{
    const char *timer = strstr(key, kernel_timer);
    return timer && strchr(timer, ':') && !json_is_workload(key);
}

struct json_kernel_name json_kernel_name(const char *key, tld_arena *arena)
{
    char *label = json_is_kernel(key) ? tld_arena_copy(arena, key, json_label_length(key)) : NULL;
    const char *timer = label ? strstr(label, kernel_timer) : NULL;
    char *colon = timer ? strchr(timer, ':') : NULL;
    if (!colon)
        return (struct json_kernel_name){0};
    /* The work sizes would part the runs of one kernel. */
    static const char *const sizes[] = {" GWS[", " LWS["};
    char *name = colon + 1 + (colon[1] == ' ');
    for (size_t i = 0; i < TLD_COUNT(sizes); i++) {
        char *found = strstr(name, sizes[i]);
        if (found)
            *found = '\0';
    }
    return (struct json_kernel_name){name, strtoul(timer + strlen(kernel_timer), NULL, 10),
                                     has_prefix(label, "Neon")};
}

bool json_prepares_weights(const char *kernel)
{
    static const char *const marks[] = {
        "transpose",        "weights",          "reshape_to_columns", "reshape_rhs",
        "filter_transform", "MatrixBReduction", "matrix_b_reduction",
    };
    for (size_t i = 0; i < TLD_COUNT(marks); i++)
        if (strcasestr(kernel, marks[i]))
            return true;
    return false;
}
