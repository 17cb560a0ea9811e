/* Whether enough of a network's operators are known for people to be shown them. */
#ifndef TLD_EXPORT_KNOWN_OPERATORS_H
#define TLD_EXPORT_KNOWN_OPERATORS_H

#include <tldecode/profile.h>

/* Both go by the model's own layers: any graph shows its inputs, outputs, constants and copies. */
bool knows_some_operators(const tld_profile *profile, const tld_network *network);
bool knows_most_operators(const tld_profile *profile, const tld_network *network);

#endif
