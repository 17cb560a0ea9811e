/* Gets one document out of a log, by trying each way to read it until one gives it whole. */
#ifndef TLD_IMPORT_ARMNN_JSON_EXTRACT_H
#define TLD_IMPORT_ARMNN_JSON_EXTRACT_H

#include "import/armnn_json/sieve.h"

/* If no way does, the result is that of the one that got furthest. */
struct json_sifted json_extract(const struct json_site *site, size_t most_numbers);

#endif
