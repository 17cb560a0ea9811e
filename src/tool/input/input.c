#include "input/input.h"

#include <stdlib.h>
#include <string.h>

#include "import/armnn_json/log.h"
#include "input/compressed.h"
#include "input/text.h"

/* Twice compressed happens by accident; more is a file that unpacks to itself. */
enum {
    MOST_LAYERS = 4,
    BLOCK_SIZE = 128 << 10
};

static tld_status read_bare(const struct receiver *receiver, const tld_bytes *head,
                            struct source *source)
{
    uint8_t block[BLOCK_SIZE];
    void *connection;
    TLD_TRY(receiver->open(receiver->user, NULL, &connection));
    TLD_TRY(receiver->data(connection, FROM_APPLICATION, head->at, head->count));
    for (size_t size; (size = source_read(source, block, sizeof block)) > 0;)
        TLD_TRY(receiver->data(connection, FROM_APPLICATION, block, size));
    return source->status == TLD_E_MEMORY ? TLD_E_MEMORY : receiver->close(connection);
}

static tld_status read_while_text(struct source *source, size_t limit, tld_bytes *head,
                                  bool *is_text)
{
    size_t seen = 0;
    while ((*is_text = !memmem(source->peeked.at + seen, source->peeked.count - seen, "\0\0", 3)) &&
           !source->ended && seen <= limit) {
        seen = source->peeked.count - TLD_MIN(source->peeked.count, 2);
        (void)source_peek(source, source->peeked.count + 1);
    }
    *head = source_take_peeked(source);
    return *is_text && head->count > limit ? TLD_E_LIMIT : TLD_OK;
}

static tld_status read_log_or_bare(struct input *input, tld_bytes *head, struct source *source)
{
    const tld_problem_sink *problems = &input->receiver.problems;
    bool is_text;
    const tld_status status = read_while_text(source, JSON_LONGEST_LOG, head, &is_text);
    if (status == TLD_E_LIMIT)
        TLD_TRY(tld_report(problems, TLD_RULE_LIMIT, TLD_NO_OFFSET,
                           "is text past the limit of %d MiB for a log with a JSON profile",
                           JSON_LONGEST_LOG >> 20));
    TLD_TRY(status);
    if (is_text)
        TLD_TRY(text_decode(head));

    const char *text = (const char *)head->at;
    input->is_json = is_text && json_find_document(text, text + head->count);
    if (!input->is_json)
        return read_bare(&input->receiver, head, source);
    return input->profile ? json_read_log(text, head->count, input->profile, problems) : TLD_OK;
}

static tld_status read_unpacked(struct input *input, struct source *source)
{
    input->is_empty = source->peeked.count == 0;
    input->is_pcap = is_pcap(source->peeked.at, source->peeked.count);
    if (input->is_pcap)
        return pcap_read_connections(source, &input->filter, &input->receiver);
    tld_bytes head = {0};
    const tld_status status = input->is_empty ? TLD_OK : read_log_or_bare(input, &head, source);
    free(head.at);
    return status;
}

/* Stacks a source on `layers[0]` for each compression, and counts them all in `depth`. */
static tld_status unpack(const tld_problem_sink *problems, struct source **layers, size_t *depth)
{
    for (;; ++*depth) {
        struct source *top = layers[*depth - 1];
        const size_t size = source_peek(top, COMPRESSION_MAGIC);
        const struct compression *compression = compression_of(top->peeked.at, size);
        if (!compression)
            return TLD_OK;
        if (*depth > MOST_LAYERS) {
            TLD_TRY(tld_report(problems, TLD_RULE_LIMIT, TLD_NO_OFFSET,
                               "is compressed more than %d times over", MOST_LAYERS));
            return TLD_E_LIMIT;
        }
        const tld_status status = compressed_open(compression, top, &layers[*depth]);
        if (status == TLD_E_UNKNOWN) {
            TLD_TRY(tld_report(problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET,
                               "this tldecode was built without %s; unpack the file first",
                               compression_name(compression)));
            return TLD_E_INVALID;
        }
        TLD_TRY(status);
    }
}

/* The outermost failure is the cause of any inside it. */
static tld_status report_ending(const tld_problem_sink *problems, struct source *const *layers,
                                size_t depth)
{
    for (size_t i = 0; i < depth; i++) {
        if (layers[i]->status == TLD_E_FORMAT)
            return tld_report(problems, TLD_RULE_BAD_CONTAINER, TLD_NO_OFFSET, "%s",
                              layers[i]->cause);
        TLD_TRY(layers[i]->status);
    }
    return TLD_OK;
}

tld_status input_read(struct input *input, struct source *source)
{
    struct source *layers[MOST_LAYERS + 1] = {source};
    size_t depth = 1;
    tld_status status = unpack(&input->receiver.problems, layers, &depth);
    if (status == TLD_OK)
        status = read_unpacked(input, layers[depth - 1]);
    const tld_status ending = report_ending(&input->receiver.problems, layers, depth);
    while (--depth > 0)
        source_close(layers[depth]);
    return status == TLD_OK || ending == TLD_E_MEMORY ? ending : status;
}
