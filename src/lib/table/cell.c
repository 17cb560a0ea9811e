#include "table/cell.h"

#include "base/number.h"

enum {
    MACHINE_DECIMALS = 4
};

char *tld_format_cell(char *out, tld_column_type type, const tld_cell *cell)
{
    if (!tld_is_real(type))
        return tld_format_number(out, cell->number);
    char *end = tld_format_real(out, isfinite(cell->real) ? cell->real : 0, MACHINE_DECIMALS);
    while (memchr(out, '.', (size_t)(end - out)) && end[-1] == '0' && end[-2] != '.')
        end--;
    return end;
}
