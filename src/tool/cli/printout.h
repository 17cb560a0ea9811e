/* From options to printed tables or a document. Every command that has formats goes this way. */
#ifndef TLD_CLI_PRINTOUT_H
#define TLD_CLI_PRINTOUT_H

#include "cli/command.h"

/* A command's output on its way. It must stay where it is. */
struct printout {
    const struct format *format;
    write_fn *write; /* the format's, unless the command puts another in its place */
    struct selection selection;
    struct results results; /* the command sets what it has found */
    tld_writer *out;
    struct error error;
    bool normalizes;
    struct normal *normal;
};

/* Checks the table options and opens the output, so that a mistake shows before input is read. */
void printout_start(struct printout *printout, const struct options *options);

/* What the loader must provide. */
unsigned printout_needs(const struct printout *printout);

/* Lists the tables' rows from the results. The command can then hide tables, or write a lead. */
void printout_fill(struct printout *printout);

/*
 * Puts the notes where the reader will see them: for people, as sentences ahead of the tables, and
 * for programs as `table`, if there is more than advice to give. Returns whether it did so.
 */
bool printout_notes(struct printout *printout, const struct table *table);

/* Writes the results in the chosen format, and closes the output. */
void printout_write(struct printout *printout);
void printout_free(struct printout *printout);

#endif
