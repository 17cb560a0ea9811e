#include "export/chrome_slices.h"

#include <stdlib.h>

#include "base/escape.h"
#include "common/chrome_events.h"
#include "import/chrome/names.h"

static void put_name(tld_writer *out, const char *name, const char *category,
                     const tld_network *network)
{
    tld_chrome_name(out, name, category);
    tld_put(out, "\"network\":");
    tld_put_number(out, network->number);
}

static void put_layer(tld_writer *out, const tld_profile *profile, const tld_layer *layer)
{
    put_name(out, layer->name, layer->is_region ? "region" : "layer",
             &profile->networks.at[layer->network]);
    tld_put(out, ",\"index\":");
    tld_put_number(out, layer->index);
    if (layer->backend) {
        tld_put(out, ",\"backend\":");
        tld_put_json_text(out, layer->backend);
    }
}

static void put_text(tld_writer *out, const char *key, const char *text)
{
    if (!text)
        return;
    tld_putf(out, ",\"%s\":", key);
    tld_put_json_text(out, text);
}

static void put_count(tld_writer *out, const char *key, uint64_t count)
{
    if (count == 0)
        return;
    tld_putf(out, ",\"%s\":", key);
    tld_put_number(out, count);
}

static void open_metadata(tld_writer *out, uint32_t pid, const char *name,
                          const tld_network *network, size_t *written)
{
    tld_putf(out, "%s\n{\"ph\":\"M\",\"pid\":%u", (*written)++ ? "," : "", (unsigned)pid);
    put_name(out, name, "__metadata", network);
}

void declare_layers(tld_writer *out, const tld_profile *profile, uint32_t pid, size_t *written)
{
    const tld_layer *layers = profile->layers.at;
    for (size_t i = 0; i < profile->layers.count; i++) {
        const tld_layer *layer = &layers[i];
        open_metadata(out, pid, CHROME_DECLARATION, &profile->networks.at[layer->network], written);
        put_count(out, "index", layer->index);
        put_text(out, "kind", layer->is_region ? "region" : "layer");
        put_text(out, "layer", layer->name);
        put_count(out, "parent", layer->parent == TLD_NONE ? 0 : layers[layer->parent].index);
        put_text(out, "backend", layer->backend);
        put_text(out, "operator", layer->op_type);
        put_text(out, "input_shape", layer->input_shape);
        put_text(out, "output_shape", layer->output_shape);
        put_text(out, "data_type", layer->data_type);
        put_text(out, "method", layer->method);
        put_count(out, "macs", layer->macs);
        tld_chrome_close(out);
    }
    for (size_t i = 0; i < profile->connections.count; i++) {
        const tld_layer *to = &layers[profile->connections.at[i].to];
        open_metadata(out, pid, CHROME_CONNECTION, &profile->networks.at[to->network], written);
        put_count(out, "from", layers[profile->connections.at[i].from].index);
        put_count(out, "to", to->index);
        tld_chrome_close(out);
    }
}

static tld_status append(void *bytes, const void *data, size_t size)
{
    return tld_bytes_append(bytes, data, size) ? TLD_OK : TLD_E_MEMORY;
}

tld_status slice_texts_init(struct slice_texts *texts, const tld_profile *profile)
{
    const size_t count = profile->layers.count;
    *texts = (struct slice_texts){profile, .starts = calloc(count + 1, sizeof *texts->starts)};
    tld_writer *out = texts->starts ? malloc(sizeof *out) : NULL;
    if (!out)
        return TLD_E_MEMORY;

    tld_writer_init(out, append, &texts->bytes);
    tld_status status = TLD_OK;
    for (size_t i = 0; i < count && status == TLD_OK; i++) {
        put_layer(out, profile, &profile->layers.at[i]);
        status = tld_writer_flush(out);
        texts->starts[i + 1] = texts->bytes.count;
    }
    free(out);
    return status;
}

void slice_texts_free(struct slice_texts *texts)
{
    free(texts->bytes.at);
    free(texts->starts);
}

/* A JSON array rather than an object, since a span may run the same kernel twice. */
static void put_kernel_runs(tld_writer *out, const tld_profile *profile, tld_id span)
{
    const tld_kernel_run *runs = profile->kernel_runs.at;
    const size_t first = tld_first_kernel_run(profile, span);
    size_t at = first;
    for (; at < profile->kernel_runs.count && runs[at].span == span; at++) {
        tld_put(out, at == first ? ",\"kernels\":[{\"name\":" : ",{\"name\":");
        tld_put_json_text(out, profile->kernels.items.at[runs[at].kernel].name);
        tld_put(out, ",\"duration_ns\":");
        tld_put_number(out, runs[at].duration);
        tld_put_char(out, '}');
    }
    if (at > first)
        tld_put_char(out, ']');
}

void describe_slice(tld_writer *out, const struct slice_texts *texts, struct slice slice)
{
    const tld_profile *profile = texts->profile;
    if (slice.span->layer != TLD_NONE) {
        const size_t *start = &texts->starts[slice.span->layer];
        tld_put_bytes(out, texts->bytes.at + start[0], start[1] - start[0]);
    } else {
        const char *name = slice.inference ? "inference" : "unattributed";
        put_name(out, name, name, &profile->networks.at[slice.span->network]);
    }
    if (slice.span->guid != TLD_NO_GUID) {
        /* A string, since viewers read a number as a double. */
        tld_put(out, ",\"guid\":\"");
        tld_put_number(out, slice.span->guid);
        tld_put_char(out, '"');
    }
    if (slice.names_inference) {
        const tld_id id = slice.span->inference;
        tld_put(out, ",\"inference\":");
        tld_put_number(out, id == TLD_NONE ? 0 : profile->inferences.at[id].number);
    }
    if (slice.inference) {
        tld_put(out, ",\"number\":");
        tld_put_number(out, slice.inference->number);
        if (!slice.inference->finished)
            tld_put(out, ",\"finished\":false");
        if (slice.inference->failed)
            tld_put(out, ",\"failed\":true");
        if (slice.inference->untimed)
            tld_put(out, ",\"untimed\":true");
        if (slice.inference->asynchronous)
            tld_put(out, ",\"asynchronous\":true");
    } else if (profile->kernel_runs.count > 0) {
        put_kernel_runs(out, profile, (tld_id)(slice.span - profile->spans.at));
    }
    tld_chrome_close(out);
}
