/* The top operators and layers of each network, as many as the screen has room for. */
#ifndef TLD_EXPORT_OVERVIEW_HEAVIEST_H
#define TLD_EXPORT_OVERVIEW_HEAVIEST_H

#include "export/overview/screen.h"
#include "profile/ranking.h"

/* Whether, in some network, the layers with an operator take most of the time. */
bool any_knows_operators(const tld_profile *profile);

/* `ranked` is as from tld_rank_layers(). Errors: as print_sheet(). */
tld_status print_heaviest(struct overview *overview, const tld_id *ranked);

#endif
