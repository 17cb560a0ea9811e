#include "export/html/section.h"

#include "export/markup.h"

unsigned html_colour(const struct html_section *section, const tld_layer *layer)
{
    const size_t coloured = TLD_MIN(section->network->layer_count, HTML_COLOURS);
    for (unsigned rank = 0; rank < coloured; rank++)
        if (&section->profile->layers.at[section->ranked[rank]] == layer)
            return rank + 1;
    return 0;
}

unsigned html_depth(const tld_profile *profile, const tld_layer *layer)
{
    unsigned depth = 0;
    for (; layer->parent != TLD_NONE && depth < HTML_MAX_DEPTH; depth++)
        layer = &profile->layers.at[layer->parent];
    return depth;
}

const tld_inference *html_measured(const struct html_section *section, size_t index)
{
    const tld_inference *inference =
        &section->profile->inferences.at[section->network->inferences[index]];
    return tld_inference_counts(inference) ? inference : NULL;
}

void html_label(tld_writer *out, const tld_layer *layer)
{
    tld_putf(out, "#%u ", (unsigned)layer->index);
    html_text(out, layer->name, HTML_NAME_BYTES);
}

void html_left_out(tld_writer *out, size_t shown, size_t count, const char *noun, const char *which)
{
    if (shown < count)
        tld_putf(out,
                 "<p class=aside>Left out: %zu of %zu %ss%s. <code>tldecode report</code> has "
                 "them all in its other formats.</p>\n",
                 count - shown, count, noun, which);
}
