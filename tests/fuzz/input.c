/* The input path must keep its promises to the receiver, and read a pipe as it reads a file. */
#include <string.h>

#include "fuzz.h"
#include "load/readers.h"

enum {
    MOST_CONNECTIONS = 256,
    MOST_BYTES = 1 << 20 /* a few compressed bytes can stand for gigabytes */
};

struct memory {
    struct source source;
    const uint8_t *next;
    size_t left;
    struct digest *dice; /* draws the size of each read; NULL for all that fits */
};

struct connection {
    struct run *run;
    bool is_open;
};

struct run {
    struct connection connections[MOST_CONNECTIONS];
    size_t connection_count;
    size_t byte_count;
    size_t problem_count;
    struct digest delivered;
};

static size_t memory_pull(struct source *source, void *buffer, size_t size)
{
    struct memory *memory = (struct memory *)source;
    size_t count = TLD_MIN(size, memory->left);
    if (count == 0)
        return 0;
    if (memory->dice)
        count = draw_size(memory->dice, count);
    memcpy(buffer, memory->next, count);
    memory->next += count;
    memory->left -= count;
    return count;
}

static void memory_close(struct source *source)
{
    (void)source;
}

static struct run *run_of(const struct connection *connection)
{
    REQUIRE(connection->is_open);
    return connection->run;
}

static tld_status on_open(void *user, const char *peers, void **connection)
{
    struct run *run = user;
    if (run->connection_count == MOST_CONNECTIONS)
        return TLD_STOP;
    digest_text(&run->delivered, peers);
    run->connections[run->connection_count] = (struct connection){run, true};
    *connection = &run->connections[run->connection_count++];
    return TLD_OK;
}

static tld_status on_data(void *connection, enum direction direction, const uint8_t *bytes,
                          size_t size)
{
    struct run *run = run_of(connection);
    REQUIRE(direction == FROM_APPLICATION || direction == FROM_RECORDER);
    const size_t count = TLD_MIN(size, MOST_BYTES - run->byte_count);
    digest_bytes(&run->delivered, bytes, count);
    run->byte_count += count;
    return count < size ? TLD_STOP : TLD_OK;
}

static tld_status on_lost(void *connection, enum direction direction, uint64_t size,
                          const char *cause)
{
    struct run *run = run_of(connection);
    REQUIRE(cause && *cause);
    digest_number(&run->delivered, direction);
    digest_number(&run->delivered, size);
    return TLD_OK;
}

static tld_status on_close(void *user)
{
    struct connection *connection = user;
    REQUIRE(connection->is_open);
    connection->is_open = false;
    return TLD_OK;
}

static tld_status on_problem(void *user, const tld_problem *problem)
{
    struct run *run = user;
    REQUIRE(*problem->message);
    run->problem_count++;
    return TLD_OK;
}

static void read_all(struct run *run, const uint8_t *data, size_t size, struct digest *dice)
{
    struct memory memory = {{memory_pull, memory_close}, data, size, dice};
    const struct receiver receiver = {on_open, on_data, on_lost, on_close, run, {on_problem, run}};
    const struct input_reader *reader;
    tld_profile *profile = tld_profile_new();
    REQUIRE(profile);
    const tld_status status = read_input(&memory.source, &receiver, profile, &reader);
    source_close(&memory.source);
    if (status == TLD_OK && reader && reader->import)
        REQUIRE(tld_profile_finish(profile, 0) == TLD_OK);
    tld_profile_free(profile);

    if (status == TLD_OK) {
        for (size_t i = 0; i < run->connection_count; i++)
            REQUIRE(!run->connections[i].is_open);
    } else if (status != TLD_STOP) {
        REQUIRE(status == TLD_E_LIMIT || status == E_REFUSED);
        REQUIRE(run->problem_count > 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct run file = {0};
    struct run pipe = {0};
    struct digest dice = {0};

    digest_bytes(&dice, data, size);
    read_all(&file, data, size, NULL);
    read_all(&pipe, data, size, &dice);
    /* How far a library decodes into damaged data may depend on how it is fed. */
    if (file.problem_count == 0 && pipe.problem_count == 0)
        REQUIRE(file.delivered.value == pipe.delivered.value);
    return 0;
}
