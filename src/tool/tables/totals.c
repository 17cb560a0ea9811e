/* The time of each backend and of each kernel, from the heaviest. */
#include <stdlib.h>

#include "profile/store.h"
#include "tables/table.h"

#define TOTAL_COLUMNS(X, what)                                                                     \
    X(TOTAL_NAME, what, TEXT, 0, "its name")                                                       \
    X(TOTAL_COUNT, "count", NUMBER, 0, "how often it ran")                                         \
    X(TOTAL_TIME, "total_ns", DURATION, 0, "the time of all those runs")                           \
    X(TOTAL_SHARE, "share", PERCENT, 0, "its part of the time of them all")
#define BACKEND_COLUMNS(X)                                                                         \
    TOTAL_COLUMNS(X, "backend")                                                                    \
    X(BACKEND_INSERTED, "inserted_ns", DURATION, 0, "how much of that is copies and conversions")
#define KERNEL_COLUMNS(X) TOTAL_COLUMNS(X, "kernel")
COLUMN_IDS(BACKEND_COLUMNS);

static int heaviest_first(const void *left, const void *right, void *totals)
{
    const tld_id a = *(const tld_id *)left;
    const tld_id b = *(const tld_id *)right;
    const tld_total *items = totals;
    return items[a].total != items[b].total ? TLD_ORDER(items[b].total, items[a].total)
                                            : TLD_ORDER(a, b);
}

static tld_status list_totals(struct rows *rows, const tld_totals *totals)
{
    TLD_TRY(rows_list(rows, totals->items.count, NULL));
    qsort_r(rows->ids, rows->all.count, sizeof *rows->ids, heaviest_first, totals->items.at);
    return TLD_OK;
}

static void fill_total(const tld_profile *profile, const tld_total *total, tld_cell *cells)
{
    cells[TOTAL_NAME] = tld_text_cell(total->name);
    cells[TOTAL_COUNT] = counted_cell(profile, tld_number_cell(total->count));
    cells[TOTAL_TIME] = counted_cell(profile, tld_optional_cell(total->count > 0, total->total));
    cells[TOTAL_SHARE] = total->count > 0 ? tld_real_cell(total->share) : TLD_NO_CELL;
}

static tld_status list_backends(struct rows *rows)
{
    return list_totals(rows, &rows->from.run->profile->backends);
}

static void fill_backend(const struct rows *rows, size_t row, tld_cell *cells)
{
    const tld_total *backend = tld_profile_backend(rows->from.run->profile, rows->ids[row]);
    fill_total(rows->from.run->profile, backend, cells);
    cells[BACKEND_INSERTED] = tld_number_cell(backend->inserted);
}

const struct table backends_table = {
    TABLE("report", "backends", "Backends", BACKEND_COLUMNS),
    .flags = TABLE_ON_REQUEST,
    .needs = NEED_PROFILE,
    .list = list_backends,
    .fill = fill_backend,
};

static tld_status list_kernels(struct rows *rows)
{
    return list_totals(rows, &rows->from.run->profile->kernels);
}

static void fill_kernel(const struct rows *rows, size_t row, tld_cell *cells)
{
    fill_total(rows->from.run->profile, tld_profile_kernel(rows->from.run->profile, rows->ids[row]),
               cells);
}

const struct table kernels_table = {
    TABLE("report", "kernels", "Kernels", KERNEL_COLUMNS),
    .flags = TABLE_ON_REQUEST | TABLE_OR_IF_ANY,
    .needs = NEED_PROFILE,
    .list = list_kernels,
    .fill = fill_kernel,
};
