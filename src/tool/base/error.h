/* How the tool's modules say why they refuse something, since they neither print nor exit. */
#ifndef TLD_BASE_ERROR_H
#define TLD_BASE_ERROR_H

#include "base/problem.h"

/*
 * A status of the tool's own, which the library never returns: the input or an argument cannot be
 * used, and the cause has been given, in a struct error or as a problem.
 */
#define E_REFUSED ((tld_status)1000)

struct error {
    char message[2048];
};

/* Words the cause, and returns E_REFUSED. */
tld_status error_set(struct error *error, const char *format, ...) TLD_PRINTF(2, 3);

/* Reports the cause as a problem with no offset. Returns E_REFUSED, unless the sink fails. */
tld_status refuse_input(const tld_problem_sink *sink, tld_rule rule, const char *format, ...)
    TLD_PRINTF(3, 4);

/* Words joined by commas, for a message that lists the choices. All zero is empty. */
struct name_list {
    char text[1024];
};

void list_name(struct name_list *list, const char *format, ...) TLD_PRINTF(2, 3);

#endif
