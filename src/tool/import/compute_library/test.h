/* One test's measurements, as either form gives them, and what both forms do with those. */
#ifndef TLD_IMPORT_COMPUTE_LIBRARY_TEST_H
#define TLD_IMPORT_COMPUTE_LIBRARY_TEST_H

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "import/compute_library/keys.h"
#include "profile/store.h"

enum {
    ACL_MOST_MEASUREMENTS = 1000000, /* in a file */
    ACL_MOST_ITERATIONS = 1000000000
};

/* A counter's values are kept in parts, since they are printed with four decimals. */
#define ACL_COUNTER_PARTS 10000

struct acl_measurement {
    const char *name; /* the whole key */
    const char *unit;
    struct acl_key key;
    uint64_t scale;   /* what its numbers were multiplied by: for a time, to give nanoseconds */
    uint64_t *values; /* the samples of the JSON */
    size_t count;
    tld_stats stats; /* the figures of the text; `count` is 1, or 2 for any more */
    const struct acl_measurement *start; /* if it was made of two instants */
};

struct acl_reader {
    tld_profile *profile;
    const tld_problem_sink *problems;
    uint64_t iterations; /* as the header says, or 0 */
    size_t measurement_count;
    bool lacks_latency; /* in any test */

    /* The test at hand. */
    const char *name;  /* or NULL */
    const char *error; /* the first that it reported, or NULL */
    TLD_ARRAY(struct acl_measurement) measurements;
    tld_arena storage;
};

/* Reads the number in a header such as `Iterations = 4`, if `text` has one. */
void acl_read_iterations(struct acl_reader *reader, struct slice text);

/* The samples that the header promises, or 0. Of several iterations, the first is not measured. */
static inline uint64_t acl_promised_samples(const struct acl_reader *reader)
{
    return reader->iterations - (reader->iterations > 1);
}

/* A copy that lasts as long as the test; NULL without memory. */
const char *acl_copy(struct acl_reader *reader, struct slice text);

/* `number` times `scale`. False if that is negative or absurd, or `scale` is 0. */
bool acl_scale(double number, uint64_t scale, uint64_t *value);

/* Errors: TLD_E_MEMORY; E_REFUSED past the limit. */
tld_status acl_keep(struct acl_reader *reader, const struct acl_measurement *measurement);

/* Reports that a measurement is not used, and why. */
tld_status acl_leave_out(const struct acl_reader *reader, tld_rule rule, const char *name,
                         const char *why);

/* Sorts by subject, and then in order of execution. */
void acl_sort(struct acl_reader *reader);

/*
 * Turns each pair of sorted instants into a duration, and drops what is ACL_NOTHING or measured
 * twice. Errors: what the sink returned; E_REFUSED if a key repeats.
 */
tld_status acl_settle(struct acl_reader *reader);

/* Adds the test's network to the profile. */
tld_status acl_add_network(struct acl_reader *reader, tld_id *id);

/* How many kernels in a row, from the measurement at `first`, are one node's. */
size_t acl_node_size(const struct acl_reader *reader, size_t first);

tld_status acl_add_layer(struct acl_reader *reader, tld_id network, const struct acl_key *key,
                         tld_id *id);
tld_status acl_add_series(struct acl_reader *reader, tld_id network,
                          const struct acl_measurement *counter, tld_id *id);

/* Reports the test's error, if it had one, and forgets the test. */
tld_status acl_end_test(struct acl_reader *reader);
void acl_reader_free(struct acl_reader *reader);

static inline bool acl_is_kernel(const struct acl_measurement *measurement)
{
    return measurement->key.subject == ACL_CPU_KERNEL ||
           measurement->key.subject == ACL_OPENCL_KERNEL;
}

#endif
