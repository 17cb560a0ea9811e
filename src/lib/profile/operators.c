/* Tells what kind a layer is from the marks that Arm NN's optimiser leaves in names. */
#include "base/text.h"
#include "profile/store.h"

/* The layers that the optimiser inserts between those of the model. */
static const struct {
    const char *pattern;
    const char *op_type;
} inserted[] = {
    {"\\[ * ([0-9]*) -> * ([0-9]*) ]", "MemCopy"},
    {"convert_fp32_to_fp16-[0-9]*-*", "ConvertFp32ToFp16"},
    {"convert_fp16_to_fp32-[0-9]*-*", "ConvertFp16ToFp32"},
    {"convert_fp32_to_bf16-[0-9]*-*", "ConvertFp32ToBf16"},
    {"convert_bf16_to_fp32-[0-9]*-*", "ConvertBf16ToFp32"},
};

bool tld_is_inserted(const tld_layer *layer)
{
    for (size_t i = 0; i < TLD_COUNT(inserted); i++)
        if (tld_same_text(layer->op_type, inserted[i].op_type))
            return true;
    return tld_same_text(layer->op_type, "MemImport");
}

void tld_name_operators(tld_profile *profile)
{
    for (size_t id = 0; id < profile->layers.count; id++) {
        tld_layer *layer = &profile->layers.at[id];
        for (size_t i = 0; i < TLD_COUNT(inserted) && !layer->op_type && !layer->is_region; i++)
            if (tld_glob(inserted[i].pattern, layer->name))
                layer->op_type = inserted[i].op_type;
    }
}
