/* Finding the steps that a shorter inference's times belong to. */
#include "import/armnn_json/align.h"
#include "suites.h"

static const struct {
    size_t present;
    struct step steps[3]; /* `filed` is the answer */
} cases[] = {
    /* Times decide between equals. */
    {2, {{650, 100, 0, ABSENT}, {100, 200, 0, 0}, {200, 0, 0, 1}}},
    {2, {{100, 100, 0, 0}, {650, 200, 0, ABSENT}, {200, 0, 0, 1}}},
    {2, {{100, 100, 0, 0}, {200, 200, 0, 1}, {650, 0, 0, ABSENT}}},
    /* What is expected outweighs a likeness of times. */
    {1,
     {{100, 100, NO_SURPRISE, ABSENT}, {5, 0, NO_SURPRISE, ABSENT}, {900, 0, GREAT_SURPRISE, 0}}},
    /* With nothing to go by, the first are absent. */
    {1, {{0, 0, 0, ABSENT}, {0, 0, 0, ABSENT}, {0, 0, 0, 0}}},
    {0, {{1, 0, 0, ABSENT}, {2, 0, 0, ABSENT}, {3, 0, 0, ABSENT}}},
    {3, {{1, 900, 0, 0}, {2, 1, 0, 1}, {3, 2, 0, 2}}},
};

START_TEST(the_least_surprising_steps_are_absent)
{
    struct step steps[COUNT(cases[0].steps)];
    for (size_t i = 0; i < COUNT(steps); i++) {
        steps[i] = cases[_i].steps[i];
        steps[i].filed = COUNT(steps);
    }
    ASSERT_OK(align_steps(steps, COUNT(steps), cases[_i].present));
    for (size_t i = 0; i < COUNT(steps); i++)
        ck_assert_uint_eq(steps[i].filed, cases[_i].steps[i].filed);
}
END_TEST

SUITE(align)
{
    ADD_CASES(tests, the_least_surprising_steps_are_absent, cases);
}
