/* One "OP VALUE" test of a column. */
#include "table/view.h"

#include "base/number.h"
#include "base/text.h"
#include "table/cell.h"

enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
    GLOB = 8
};

static const struct {
    const char *text;
    unsigned accepts;
} operators[] = {
    {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL}, {"!=", LESS | GREATER}, {"==", EQUAL},
    {"<", LESS},          {">", GREATER},          {"=", EQUAL},           {"~", GLOB},
};

static char *trim(char *text)
{
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    return text;
}

static bool parse_value(tld_condition *condition, const char *text)
{
    tld_cell *value = &condition->value;
    *value = tld_text_cell(text);
    if (condition->accepts == GLOB)
        return true;
    if (!*text) {
        value->present = false;
        return condition->accepts == EQUAL || condition->accepts == (LESS | GREATER);
    }
    switch (condition->type) {
    case TLD_COLUMN_TEXT:
        return true;
    case TLD_COLUMN_TIMESTAMP:
    case TLD_COLUMN_DURATION:
        return tld_parse_duration(text, &value->number);
    case TLD_COLUMN_PERCENT:
        return tld_parse_percent(text, &value->real);
    case TLD_COLUMN_REAL:
        return tld_parse_real(text, &value->real);
    default:
        return tld_parse_number(text, &value->number);
    }
}

bool tld_parse_condition(tld_condition *condition, char *text)
{
    for (size_t i = 0; i < TLD_COUNT(operators); i++) {
        const size_t length = strlen(operators[i].text);
        if (strncmp(text, operators[i].text, length) == 0) {
            condition->accepts = operators[i].accepts;
            return parse_value(condition, trim(text + length));
        }
    }
    return false;
}

static bool matches(const tld_condition *condition, const tld_cell *cell)
{
    char number[TLD_NUMBER_SIZE] = "";
    if (cell->present && condition->type == TLD_COLUMN_TEXT)
        return tld_glob(condition->value.text, cell->text);
    if (cell->present)
        *tld_format_cell(number, condition->type, cell) = '\0';
    return tld_glob(condition->value.text, number);
}

bool tld_meets(const tld_condition *condition, const tld_cell *cell)
{
    if (condition->accepts == GLOB)
        return matches(condition, cell);
    if (!cell->present || !condition->value.present) {
        const bool empty = !cell->present || (condition->type == TLD_COLUMN_TEXT && !*cell->text);
        const bool equal = empty && !condition->value.present;
        return condition->accepts == (equal ? EQUAL : LESS | GREATER);
    }
    const int order = tld_compare_cells(condition->type, cell, &condition->value);
    if (order == 0)
        return condition->accepts & EQUAL;
    return condition->accepts & (order < 0 ? LESS : GREATER);
}
