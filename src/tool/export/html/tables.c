/* A number's cell keeps its exact value in data-value, which report.js sorts by. */
#include "export/html/tables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "export/markup.h"

static void put_heading(tld_writer *out, const char *name, bool is_text)
{
    tld_putf(out, "<th%s>%s</th>", is_text ? " class=text" : "", name);
}

static void put_count(tld_writer *out, uint64_t count)
{
    tld_putf(out, "<td>%" PRIu64 "</td>", count);
}

static void put_time(tld_writer *out, bool known, uint64_t time)
{
    tld_putf(out, "<td data-value=%" PRIu64 ">%s</td>", time,
             known ? tld_duration_text(time).text : "–");
}

/* The bar is full at the table's `largest` share. */
static void put_share(tld_writer *out, double share, double largest, unsigned colour)
{
    tld_put(out, "<td class=share data-value=");
    tld_put_real(out, share, 6);
    tld_putf(out, "><span><i class=c%u style=width:", colour);
    tld_put_real(out, largest > 0 ? 100 * share / largest : 0, 1);
    tld_put(out, "%></i></span>");
    tld_put_real(out, share, 1);
    tld_put(out, "%</td>");
}

/* The columns that only some networks need, and the scale of the bars. */
struct layout {
    bool has_self_time;
    bool has_kernels;
    double largest_share;
};

static struct layout lay_out(const struct html_section *section)
{
    struct layout layout = {.has_self_time = section->network->region_count > 0};
    for (size_t i = 0; i < section->network->layer_count; i++) {
        const tld_layer *layer = &section->profile->layers.at[section->ranked[i]];
        layout.has_kernels |= layer->kernel_time.count > 0;
        if (layer->share > layout.largest_share)
            layout.largest_share = layer->share;
    }
    return layout;
}

static void put_layer_headings(const struct html_section *section, const struct layout *layout)
{
    static const char *const numbers[] = {"Total", "Runs", "Min", "Median", "p95", "Max"};
    tld_writer *out = section->out;
    tld_put(out, "<thead><tr>");
    put_heading(out, "#", false);
    put_heading(out, section->network->number > 0 ? "Layer" : "Region", true);
    put_heading(out, "Backend", true);
    put_heading(out, "Share", false);
    if (layout->has_kernels)
        put_heading(out, "Kernel", false);
    if (layout->has_self_time)
        put_heading(out, "Self", false);
    for (size_t i = 0; i < TLD_COUNT(numbers); i++)
        put_heading(out, numbers[i], false);
    tld_put(out, "</tr></thead>\n");
}

static void put_layer(const struct html_section *section, const struct layout *layout, tld_id id)
{
    tld_writer *out = section->out;
    const tld_layer *layer = &section->profile->layers.at[id];
    const bool ran = layer->time.count > 0;
    tld_put(out, "<tr>");
    put_count(out, layer->index);
    tld_putf(out, "<td class=name style=--depth:%u>", html_depth(section->profile, layer));
    html_label(out, layer);
    tld_put(out, "</td><td class=text>");
    html_text(out, layer->backend ? layer->backend : "", HTML_WORD_BYTES);
    tld_put(out, "</td>");
    put_share(out, layer->share, layout->largest_share, html_colour(section, id));
    if (layout->has_kernels)
        put_time(out, layer->kernel_time.count > 0, layer->kernel_time.total);
    if (layout->has_self_time)
        put_time(out, ran, layer->self_time);
    put_time(out, ran, layer->time.total);
    put_count(out, layer->time.count);
    put_time(out, ran, layer->time.min);
    put_time(out, ran, layer->time.median);
    put_time(out, ran, layer->time.p95);
    put_time(out, ran, layer->time.max);
    tld_put(out, "</tr>\n");
}

void html_layers(const struct html_section *section)
{
    const tld_network *network = section->network;
    const struct layout layout = lay_out(section);
    const size_t shown = TLD_MIN(network->layer_count, section->max_rows);
    tld_putf(section->out, "<h3>%s by %s time</h3>\n<div class=scroll><table class=layers>\n",
             network->number > 0 ? "Layers" : "Regions",
             network->by_kernel_time ? "kernel" : "total");
    put_layer_headings(section, &layout);
    tld_put(section->out, "<tbody>\n");
    for (size_t i = 0; i < shown; i++)
        put_layer(section, &layout, section->ranked[i]);
    tld_put(section->out, "</tbody></table></div>\n");
    html_left_out(section->out, shown, network->layer_count, "rows, from the end of this order");
}

static int heaviest_first(const void *left, const void *right)
{
    const tld_total *a = left;
    const tld_total *b = right;
    return a->total == b->total ? strcmp(a->name, b->name) : a->total < b->total ? 1 : -1;
}

static void put_kernel(tld_writer *out, const tld_total *kernel, double largest_share)
{
    tld_put(out, "<tr><td class=name>");
    html_text(out, kernel->name, HTML_NAME_BYTES);
    tld_put(out, "</td>");
    put_share(out, kernel->share, largest_share, 1);
    put_time(out, true, kernel->total);
    put_count(out, kernel->count);
    tld_put(out, "</tr>\n");
}

tld_status html_kernels(tld_writer *out, const tld_profile *profile)
{
    const size_t count = profile->kernels.items.count;
    if (count == 0)
        return TLD_OK;
    tld_total *kernels = calloc(count, sizeof *kernels);
    if (!kernels)
        return TLD_E_MEMORY;
    memcpy(kernels, profile->kernels.items.at, count * sizeof *kernels);
    qsort(kernels, count, sizeof *kernels, heaviest_first);

    const size_t shown = TLD_MIN(count, HTML_MAX_KERNELS);
    tld_put(out, "<section><h2>Kernels</h2>\n<div class=scroll><table class=kernels>\n<thead><tr>"
                 "<th class=text>Kernel</th><th>Share</th><th>Total</th><th>Runs</th>"
                 "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < shown; i++)
        put_kernel(out, &kernels[i], kernels[0].share);
    tld_put(out, "</tbody></table></div>\n");
    html_left_out(out, shown, count, "kernels, the lightest");
    tld_put(out, "</section>\n");
    free(kernels);
    return TLD_OK;
}
