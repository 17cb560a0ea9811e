#include "input/bare.h"

tld_status bare_read(struct source *source, const struct receiver *receiver)
{
    uint8_t block[SOURCE_BLOCK];
    void *connection;
    TLD_TRY(receiver->open(receiver->user, NULL, &connection));
    for (size_t size; (size = source_read(source, block, sizeof block)) > 0;)
        TLD_TRY(receiver->data(connection, FROM_APPLICATION, block, size));
    return source->status == TLD_E_MEMORY ? TLD_E_MEMORY : receiver->close(connection);
}
