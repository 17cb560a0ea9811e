#include "export/overview/heaviest.h"

#include <inttypes.h>

#include "base/text.h"
#include "export/known_operators.h"
#include "export/overview/lead.h"
#include "profile/ranking.h"
#include "profile/stats.h"
#include "profile/store.h"
#include "tables/operators.h"

enum {
    FEWEST_OPERATORS = 2,
    FEWEST_LAYERS = 3
};

/* Layers that get one line between them. */
struct fold {
    size_t count;
    size_t untimed;
    uint64_t time;
    double share;
};

/* One network's part of the overview. */
struct section {
    const tld_network *network;
    const tld_id *ranked;         /* its layers and regions */
    const struct rows *operators; /* of every network */
    size_t first_operator;
    size_t operator_count;
    bool knows_operators;
    bool has_several_backends;
    size_t constants;
    size_t operator_rows; /* this and the next are as many as it has room for */
    size_t layer_rows;
};

/* On a screen, a table's first heading says what it is, unless there are several networks. */
static tld_status print_for_network(struct overview *overview, struct sheet *sheet,
                                    const tld_network *network)
{
    char title[TLD_MESSAGE_SIZE];
    const bool is_one_of_several = count_networks(overview->profile) > 1;
    if (is_one_of_several) {
        (void)snprintf(title, sizeof title, "%s of network %" PRIu32, sheet->schema.title,
                       network->number);
        sheet->schema.title = title;
    }
    return print_sheet(overview, sheet, is_one_of_several || is_markdown(overview));
}

static const char *median_heading(const tld_network *network)
{
    return network->by_kernel_time ? "kernel_median_ns" : "median_ns";
}

static tld_status print_operators(struct overview *overview, const struct section *section)
{
    const tld_column columns[] = {
        {"operator", TLD_COLUMN_TEXT},
        {"layers", TLD_COLUMN_NUMBER, LESSER},
        {median_heading(section->network), TLD_COLUMN_DURATION},
        {"MACs", TLD_COLUMN_AMOUNT, LESSER},
        {"share", TLD_COLUMN_PERCENT},
    };
    struct sheet sheet = {*TLD_SCHEMA("operators", "Operators", columns)};
    for (size_t i = 0; i < section->operator_rows; i++) {
        tld_cell cells[TLD_MAX_COLUMNS];
        rows_fetch(section->operators, section->first_operator + i, cells);
        const tld_cell name = cells[OPERATOR_NAME];
        if (cells[OPERATOR_SHARE].present && cells[OPERATOR_SHARE].real > 0)
            sheet_add(&sheet, (tld_cell[]){name.present ? name : tld_text_cell("(unknown)"),
                                           cells[OPERATOR_LAYERS], cells[OPERATOR_MEDIAN],
                                           cells[OPERATOR_MACS], cells[OPERATOR_SHARE]});
    }
    return print_for_network(overview, &sheet, section->network);
}

static bool is_constant(const tld_layer *layer)
{
    return tld_same_text(layer->op_type, "Constant");
}

/* Rounded as a table rounds it, which is not always as printf() does. */
static tld_number_text share_text(double share)
{
    tld_number_text result;
    *tld_format_real(result.text, share, 1) = '\0';
    return result;
}

/* As text, since a bar would take the room of the names. */
static tld_cell share_cell(struct overview *overview, double share)
{
    char text[TLD_NUMBER_SIZE + 1];
    (void)snprintf(text, sizeof text, "%4s%%", share_text(share).text);
    return tld_text_cell(tld_arena_string(&overview->text, text));
}

static void add_layer(struct overview *overview, struct sheet *sheet, const struct section *section,
                      const tld_layer *layer)
{
    const tld_network *network = section->network;
    const tld_stats *time = tld_ranking_stats(network, layer);
    sheet_add(sheet,
              (tld_cell[]){
                  tld_text_cell(layer->label),
                  tld_text_cell(section->knows_operators ? layer->op_type : NULL),
                  tld_text_cell(section->has_several_backends ? layer->backend : NULL),
                  tld_number_cell(overview->profile->traits.is_summary ? time->mean : time->median),
                  tld_optional_cell(time->count > 1 && time->p95 != TLD_NOT_GIVEN, time->p95),
                  tld_ordinal_cell(tld_macs_per_second(network, layer)),
                  share_cell(overview, layer->median_share),
              });
}

static void add_to_fold(struct fold *fold, const tld_profile *profile, const tld_layer *layer)
{
    fold->count++;
    fold->untimed += tld_ranking_stats(&profile->networks.at[layer->network], layer)->count == 0;
    fold->time = tld_add_capped(fold->time, tld_typical_weight(profile, layer));
    fold->share += layer->median_share;
}

static void say_fold(struct overview *overview, const tld_network *network, const struct fold *fold,
                     const char *noun, const char *option)
{
    struct sentence sentence = {&overview->out, overview->style};
    if (fold->count == 0)
        return;
    sentence_add(&sentence, "+ %zu %s%s", fold->count, noun, tld_plural(fold->count));
    if (fold->untimed < fold->count)
        sentence_add(&sentence, "%s in all (%s%%)", tld_duration_text(fold->time).text,
                     share_text(fold->share).text);
    if (fold->untimed == fold->count)
        sentence_add(&sentence, network->by_kernel_time ? "with no kernel time" : "with no time");
    else if (fold->untimed > 0 && !network->by_kernel_time)
        sentence_add(&sentence, "%zu with no time", fold->untimed);
    sentence_add(&sentence, "listed by %s", option);
    sentence_end(&sentence);
}

static tld_status print_layers(struct overview *overview, const struct section *section)
{
    const tld_profile *profile = overview->profile;
    const tld_network *network = section->network;
    const bool is_tight = section->has_several_backends || network->by_kernel_time ||
                          overview->style->width < USUAL_WIDTH;
    const tld_column columns[] = {
        {"layer", TLD_COLUMN_TEXT},
        {"operator", TLD_COLUMN_TEXT, is_tight ? LESSER : 0},
        {"backend", TLD_COLUMN_TEXT},
        {profile->traits.is_summary ? "mean_ns" : median_heading(network), TLD_COLUMN_DURATION},
        {"p95_ns", TLD_COLUMN_DURATION},
        {"MAC/s", TLD_COLUMN_AMOUNT, is_tight ? LESSER : 0},
        {"share", TLD_COLUMN_TEXT},
    };
    struct sheet sheet = {*TLD_SCHEMA("layers", "Layers", columns)};
    struct fold rest = {0};
    struct fold constants = {0};
    for (size_t i = 0; i < network->layer_count; i++) {
        const tld_layer *layer = &profile->layers.at[section->ranked[i]];
        if (layer->is_region)
            continue;
        if (is_constant(layer))
            add_to_fold(&constants, profile, layer);
        else if (tld_ranking_stats(network, layer)->count > 0 &&
                 sheet.row_count < section->layer_rows)
            add_layer(overview, &sheet, section, layer);
        else
            add_to_fold(&rest, profile, layer);
    }
    const bool has_rows = sheet.row_count > 0;
    TLD_TRY(print_for_network(overview, &sheet, network));
    if (!has_rows)
        return TLD_OK;
    tld_put(&overview->out, is_markdown(overview) ? "\n" : "");
    say_fold(overview, network, &rest, "more layer", "-t layers");
    say_fold(overview, network, &constants, "constant", "--where operator=Constant");
    return TLD_OK;
}

bool any_knows_operators(const tld_profile *profile)
{
    for (size_t i = 0; i < profile->networks.count; i++)
        if (knows_most_operators(profile, &profile->networks.at[i]))
            return true;
    return false;
}

/* Parts `room` lines between the two tables, a third of the rows going to the operators. */
static void share_room(const struct overview *overview, struct section *section, size_t room)
{
    const bool is_one_of_several = count_networks(overview->profile) > 1;
    const size_t frame = is_one_of_several ? TITLED_FRAME : TABLE_FRAME;
    const size_t layers = section->network->layer_count - section->network->region_count;
    room = (size_t)tld_subtract_capped(room, frame + (section->constants > 0));
    /* The layers name their operators too, so several networks can do without that table. */
    const bool with_operators =
        section->knows_operators &&
        (!is_one_of_several || room > frame + FEWEST_OPERATORS + FEWEST_LAYERS);
    const size_t rows = (size_t)tld_subtract_capped(room, with_operators ? frame : 0);
    const size_t limit = overview->style->limit;
    const size_t operators = limit < SIZE_MAX ? limit : TLD_MAX(rows / 3, FEWEST_OPERATORS);
    section->operator_rows = with_operators ? TLD_MIN(operators, section->operator_count) : 0;

    const size_t left = (size_t)tld_subtract_capped(rows, section->operator_rows);
    const bool all_fit = layers - section->constants <= left;
    const size_t fitting = all_fit ? left : (size_t)tld_subtract_capped(left, 1);
    section->layer_rows = TLD_MAX(fitting, FEWEST_LAYERS);
    if (limit < SIZE_MAX)
        section->layer_rows = limit;
}

/* Moves the section on to the next network's layers and operators. */
static void start_section(struct section *section, const tld_profile *profile,
                          const tld_network *network)
{
    const struct rows *operators = section->operators;
    section->network = network;
    section->has_several_backends = has_several_backends(profile, network);
    section->knows_operators = knows_most_operators(profile, network);
    section->constants = 0;
    for (size_t i = 0; i < network->layer_count; i++)
        section->constants += is_constant(&profile->layers.at[network->layers[i]]);
    section->first_operator += section->operator_count;
    section->operator_count = 0;
    for (size_t row = section->first_operator; row < operators->all.count; row++) {
        tld_cell cells[TLD_MAX_COLUMNS];
        rows_fetch(operators, row, cells);
        if (cells[OPERATOR_NETWORK].number != network->number)
            break;
        section->operator_count++;
    }
}

static tld_status print_sections(struct overview *overview, struct section *section)
{
    const tld_profile *profile = overview->profile;
    size_t networks_left = count_networks(profile);
    for (size_t i = 0; i < profile->networks.count; i++) {
        const tld_network *network = &profile->networks.at[i];
        if (i != profile->region_group) {
            start_section(section, profile, network);
            share_room(overview, section, free_lines(overview) / networks_left--);
            TLD_TRY(print_operators(overview, section));
            TLD_TRY(print_layers(overview, section));
        }
        section->ranked += network->layer_count;
    }
    return TLD_OK;
}

tld_status print_heaviest(struct overview *overview, const tld_id *ranked)
{
    /* Their table takes a pass over every span, which is saved where it would not be shown. */
    struct rows operators = {0};
    if (any_knows_operators(overview->profile))
        TLD_TRY(rows_open(&operators, &operators_table, overview->results, true));
    const tld_status status =
        print_sections(overview, &(struct section){.ranked = ranked, .operators = &operators});
    (void)rows_close(&operators);
    return status;
}
