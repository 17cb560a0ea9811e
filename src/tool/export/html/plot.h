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
    unsigned steps; /* 0 for an axis that is not drawn */
};

struct axis count_axis(const char *title, uint64_t low, uint64_t high);
struct axis time_axis(const char *title, uint64_t low, uint64_t high);
/* Where a value lies on an axis, from 0 to 1. */
double axis_fraction(const struct axis *axis, double value);

/* Lengths are SVG's user units, and those here are of the area inside the axes. */
struct plot {
    tld_writer *out;
    int width;
    int height;
    struct axis x;
    struct axis y;
};

/* Opens an <svg> and draws the axes. The origin is then the top left corner of the area. */
void plot_open(const struct plot *plot);
void plot_close(const struct plot *plot);
int plot_x(const struct plot *plot, double value);
int plot_y(const struct plot *plot, double value);

#endif
