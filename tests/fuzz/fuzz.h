/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert(), it stays in every build. */
#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
_Noreturn void fail(const char *file, int line, const char *condition);

/* A hash of all that was added, however it was split. Starts as {0}. */
struct digest {
    uint64_t value;
};

void digest_bytes(struct digest *digest, const void *data, size_t size);
void digest_number(struct digest *digest, uint64_t number);
/* `text` may be NULL. */
void digest_text(struct digest *digest, const char *text);

/*
 * Draws a size from 1 to `most`, mostly small. Drawing from the input's own digest leaves the input
 * a plain capture, which the tool can read too.
 */
size_t draw_size(struct digest *dice, size_t most);

#endif
