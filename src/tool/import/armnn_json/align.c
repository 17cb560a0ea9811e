#include "import/armnn_json/align.h"

#include <math.h>
#include <stdlib.h>

/* A first run is often the slower, so that counts for half. */
static double surprise_at(uint64_t first, uint64_t later)
{
    const double growth = log(((double)later + 1) / ((double)first + 1));
    return growth > 0 ? growth : -growth / 2;
}

/* For each number of steps found present and absent so far, the least surprise in the rest. */
struct table {
    const struct step *steps;
    size_t present, absent;
    double *cells;
};

static double *cell(const struct table *table, size_t present, size_t absent)
{
    return &table->cells[present * (table->absent + 1) + absent];
}

static double if_present(const struct table *table, size_t present, size_t absent)
{
    if (present == table->present)
        return INFINITY;
    return surprise_at(table->steps[present + absent].first, table->steps[present].later) +
           *cell(table, present + 1, absent);
}

static double if_absent(const struct table *table, size_t present, size_t absent)
{
    if (absent == table->absent)
        return INFINITY;
    return table->steps[present + absent].absence + *cell(table, present, absent + 1);
}

tld_status align_steps(struct step *steps, size_t count, size_t present)
{
    struct table table = {steps, present, count - present};
    if (!(table.cells = calloc((table.present + 1) * (table.absent + 1), sizeof *table.cells)))
        return TLD_E_MEMORY;
    for (size_t p = table.present + 1; p-- > 0;)
        for (size_t a = table.absent + 1; a-- > 0;)
            if (p + a < count)
                *cell(&table, p, a) = fmin(if_present(&table, p, a), if_absent(&table, p, a));

    for (size_t i = 0, p = 0; i < count; i++)
        steps[i].filed = if_present(&table, p, i - p) < if_absent(&table, p, i - p) ? p++ : ABSENT;
    free(table.cells);
    return TLD_OK;
}
