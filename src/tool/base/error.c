#include "base/error.h"

#include <stdio.h>
#include <string.h>

tld_status error_set(struct error *error, const char *format, ...)
{
    TLD_FORMAT_INTO(error->message, sizeof error->message, format);
    return E_REFUSED;
}

tld_status refuse_input(const tld_problem_sink *sink, tld_rule rule, const char *format, ...)
{
    char cause[TLD_MESSAGE_SIZE];
    TLD_FORMAT_INTO(cause, sizeof cause, format);
    TLD_TRY(tld_report(sink, rule, TLD_NO_OFFSET, "%s", cause));
    return E_REFUSED;
}

void list_name(struct name_list *list, const char *format, ...)
{
    size_t length = strlen(list->text);
    if (length > 0 && length + sizeof ", " < sizeof list->text)
        length = (size_t)(stpcpy(list->text + length, ", ") - list->text);
    TLD_FORMAT_INTO(list->text + length, sizeof list->text - length, format);
}
