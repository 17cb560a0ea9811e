#include "export/html/plot.h"

#include "export/html/section.h"
#include "export/markup.h"

enum {
    MOST_STEPS = AXIS_MOST_STEPS - 1, /* rounding the low end down may add one */
    MARGIN_LEFT = 70,
    MARGIN_RIGHT = 20,
    MARGIN_TOP = 10,
    MARGIN_BOTTOM = 42
};

/* The least of 1, 2, 5, 10, 20 and so on that covers the range in few enough steps. */
static uint64_t round_step(uint64_t range)
{
    const uint64_t least = range / MOST_STEPS + (range % MOST_STEPS != 0);
    uint64_t power = 1;
    while (5 * power < least)
        power *= 10;
    return power >= least ? power : 2 * power >= least ? 2 * power : 5 * power;
}

/* Each of the units is a thousand times the one before. */
static struct axis make_axis(const char *title, uint64_t low, uint64_t high,
                             const char *const *units, size_t unit_count)
{
    struct axis axis = {
        .title = title, .unit = units[0], .scale = 1, .step = round_step(high - low)};
    axis.low = low - low % axis.step;
    axis.steps = high > axis.low ? (unsigned)((high - axis.low - 1) / axis.step) + 1 : 1;
    for (size_t i = 1; i < unit_count && high / axis.scale >= 2000; i++) {
        axis.scale *= 1000;
        axis.unit = units[i];
    }
    return axis;
}

struct axis count_axis(const char *title, uint64_t low, uint64_t high)
{
    static const char *const units[] = {NULL, "× 10³", "× 10⁶", "× 10⁹", "× 10¹²", "× 10¹⁵"};
    return make_axis(title, low, high, units, TLD_COUNT(units));
}

struct axis time_axis(const char *title, uint64_t low, uint64_t high)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    return make_axis(title, low, high, units, TLD_COUNT(units));
}

double axis_fraction(const struct axis *axis, double value)
{
    const double fraction = (value - (double)axis->low) / ((double)axis->step * axis->steps);
    return fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
}

static int nearest(double length)
{
    const double half = 0.5;
    return (int)(length + half);
}

int plot_x(const struct plot *plot, double value)
{
    return nearest(plot->width * axis_fraction(&plot->x, value));
}

int plot_y(const struct plot *plot, double value)
{
    return plot->height - nearest(plot->height * axis_fraction(&plot->y, value));
}

static double tick_value(const struct axis *axis, unsigned tick)
{
    return (double)axis->low + (double)axis->step * tick;
}

void axis_put_tick(tld_writer *out, const struct axis *axis, unsigned tick)
{
    unsigned decimals = 0;
    for (uint64_t step = axis->step; step < axis->scale && decimals < 9; step *= 10)
        decimals++;
    tld_put_real(out, tick_value(axis, tick) / (double)axis->scale, decimals);
}

void axis_put_title(tld_writer *out, const struct axis *axis)
{
    html_text(out, axis->title, HTML_WORD_BYTES);
    if (axis->unit)
        tld_putf(out, " (%s)", axis->unit);
}

static void put_x_axis(const struct plot *plot)
{
    for (unsigned tick = 0; tick <= plot->x.steps; tick++) {
        const int x = plot_x(plot, tick_value(&plot->x, tick));
        tld_putf(plot->out, "<path class=grid d=\"M%d 0v%d\"/><text x=%d y=%d>", x,
                 plot->height + 4, x, plot->height + 18);
        axis_put_tick(plot->out, &plot->x, tick);
        tld_put(plot->out, "</text>\n");
    }
    tld_putf(plot->out, "<text x=%d y=%d>", plot->width / 2, plot->height + 36);
    axis_put_title(plot->out, &plot->x);
    tld_put(plot->out, "</text>\n");
}

static void put_y_axis(const struct plot *plot)
{
    for (unsigned tick = 0; tick <= plot->y.steps; tick++) {
        const int y = plot_y(plot, tick_value(&plot->y, tick));
        tld_putf(plot->out, "<path class=grid d=\"M-4 %dH%d\"/><text class=end x=-8 y=%d>", y,
                 plot->width, y + 4);
        axis_put_tick(plot->out, &plot->y, tick);
        tld_put(plot->out, "</text>\n");
    }
    tld_putf(plot->out, "<text transform=\"rotate(-90)\" x=%d y=%d>", -plot->height / 2,
             12 - MARGIN_LEFT);
    axis_put_title(plot->out, &plot->y);
    tld_put(plot->out, "</text>\n");
}

void plot_open(const struct plot *plot, const char *name)
{
    tld_put(plot->out, "<svg role=img aria-label=\"");
    html_text(plot->out, name, HTML_NAME_BYTES);
    tld_putf(plot->out, "\" viewBox=\"%d %d %d %d\">\n", -MARGIN_LEFT, -MARGIN_TOP,
             MARGIN_LEFT + plot->width + MARGIN_RIGHT, MARGIN_TOP + plot->height + MARGIN_BOTTOM);
    put_x_axis(plot);
    put_y_axis(plot);
}

void plot_close(const struct plot *plot)
{
    tld_put(plot->out, "</svg>\n");
}
