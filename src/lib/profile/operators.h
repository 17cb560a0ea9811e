/* What kind a layer is, and what kind of backend it runs on. */
#ifndef TLD_PROFILE_OPERATORS_H
#define TLD_PROFILE_OPERATORS_H

#include <tldecode/profile.h>

/* Whether spans on this backend, which may be NULL, are the host's time to queue work. */
bool tld_is_gpu(const char *backend);

/* Whether a backend, which may be NULL, is the one that is written to be right and not fast. */
bool tld_is_reference(const char *backend);

/* Arm NN's name for the longest operator that `text` starts with, and its length there; or NULL. */
const char *tld_operator_at(const char *text, size_t *length);

/* Arm NN's name for what a backend calls an operator, such as "FloorFloat32"; NULL if unknown. */
const char *tld_operator_named(const char *spelling);

/* Whether an operator, which may be NULL, only hands a tensor over. */
bool tld_is_copy(const char *op_type);

/* Whether it is a copy, an input or an output: a JSON profile calls them all copies. */
bool tld_only_hands_over(const char *op_type);

/* Whether it is a copy or a conversion, and so none of the model's own layers. */
bool tld_is_inserted(const tld_layer *layer);

#endif
