#include "table/cell.h"

#include "base/number.h"

enum {
    MACHINE_DECIMALS = 4,
    MACHINE_FIGURES = 6
};

char *tld_format_cell(char *out, tld_column_type type, const tld_cell *cell)
{
    if (!tld_is_real(type))
        return tld_format_number(out, cell->number);
    const unsigned decimals = type == TLD_COLUMN_REAL
                                  ? tld_decimals_for(cell->real, MACHINE_DECIMALS, MACHINE_FIGURES)
                                  : MACHINE_DECIMALS;
    char *end = tld_format_real(out, isfinite(cell->real) ? cell->real : 0, decimals);
    while (memchr(out, '.', (size_t)(end - out)) && end[-1] == '0' && end[-2] != '.')
        end--;
    return end;
}
