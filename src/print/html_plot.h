/* The frame of an SVG chart: its axes, and where values fall between them. */
#ifndef TLD_PRINT_HTML_PLOT_H
#define TLD_PRINT_HTML_PLOT_H

#include "base/writer.h"

enum {
    TLD_AXIS_MOST_STEPS = 7
};

/* A range of whole numbers, widened to round ones. */
typedef struct tld_axis {
    const char *title; /* it may be users' text */
    const char *unit;  /* NULL for none */
    uint64_t scale;    /* the power of ten that a tick's value is divided by */
    uint64_t low;
    uint64_t step;
    unsigned steps; /* 0 for an axis that is not drawn */
} tld_axis;

tld_axis tld_count_axis(const char *title, uint64_t low, uint64_t high);
tld_axis tld_time_axis(const char *title, uint64_t low, uint64_t high);
/* Where a value lies on an axis, from 0 to 1. */
double tld_axis_fraction(const tld_axis *axis, double value);

/* Lengths are SVG's user units, and those here are of the area inside the axes. */
typedef struct tld_plot {
    tld_writer *out;
    int width;
    int height;
    tld_axis x;
    tld_axis y;
} tld_plot;

/* Opens an <svg> and draws the axes. The origin is then the top left corner of the area. */
void tld_plot_open(const tld_plot *plot);
void tld_plot_close(const tld_plot *plot);
int tld_plot_x(const tld_plot *plot, double value);
int tld_plot_y(const tld_plot *plot, double value);

#endif
