/* The frame of an SVG chart: its axes, and where values fall between them. */
#ifndef TLD_EXPORT_HTML_PLOT_H
#define TLD_EXPORT_HTML_PLOT_H

#include "base/writer.h"

enum {
    AXIS_MOST_STEPS = 7
};

/* A range of whole numbers, widened to round ones. */
struct axis {
    const char *title; /* it may be users' text */
    const char *unit;  /* NULL for none */
    uint64_t scale;    /* the power of ten that a tick's value is divided by */
    uint64_t low;
    uint64_t step;
    unsigned steps;
};

struct axis count_axis(const char *title, uint64_t low, uint64_t high);
struct axis time_axis(const char *title, uint64_t low, uint64_t high);
/* Where a value lies on an axis, from 0 to 1. */
double axis_fraction(const struct axis *axis, double value);
/* These write the text of a tick, counted from 0, and of the title with its unit. */
void axis_put_tick(tld_writer *out, const struct axis *axis, unsigned tick);
void axis_put_title(tld_writer *out, const struct axis *axis);

/* Lengths are SVG's user units, and those here are of the area inside the axes. */
struct plot {
    tld_writer *out;
    int width;
    int height;
    struct axis x;
    struct axis y;
};

/*
 * Opens an <svg> and draws the axes. The origin is then the top left corner of the area. `name`,
 * which may be users' text, is what a screen reader calls the chart.
 */
void plot_open(const struct plot *plot, const char *name);
void plot_close(const struct plot *plot);
int plot_x(const struct plot *plot, double value);
int plot_y(const struct plot *plot, double value);

#endif
