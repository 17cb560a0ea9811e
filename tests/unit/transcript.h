/* What a parser delivers, as lines of text that a test can compare at a glance. */
#ifndef TESTS_TRANSCRIPT_H
#define TESTS_TRANSCRIPT_H

#include "fixture.h"

enum topic {
    RECORDS = 1 << 0,   /* the five messages, in the format of a capture's .records.tsv */
    ARGUMENTS = 1 << 1, /* every message, through the generic callback */
    PACKETS = 1 << 2,
    HEADERS = 1 << 3,  /* metadata and timeline directories */
    COUNTERS = 1 << 4, /* counter directories, selections and samples */
    PROBLEMS = 1 << 5,
    EVERYTHING = (1 << 6) - 1
};

/* A parser that writes a set of enum topic to `transcript`. */
tld_parser *transcribing_parser(bytes *transcript, unsigned topics);

/* Asserts that `stream`, fed `step` bytes at a time, gives `expected`. */
void assert_transcript(const char *what, const bytes *stream, size_t step, unsigned topics,
                       const char *expected);

/* The callbacks that write the lines; `user` is a `bytes`. */
tld_label_fn write_label;
tld_entity_fn write_entity;
tld_event_class_fn write_event_class;
tld_event_fn write_event;
tld_relationship_fn write_relationship;
tld_counter_directory_fn write_counter_directory;
tld_selection_fn write_selection;
tld_sample_fn write_sample;

#endif
