/* What the recorder's suites share: a folder to work in, and a log of notices. */
#ifndef TESTS_RECORD_SCRATCH_H
#define TESTS_RECORD_SCRATCH_H

#include "fixture.h"
#include "record/destinations.h"

/* A fixture that runs each test in an empty folder. */
void enter_scratch(void);
void leave_scratch(void);

void put_file(const char *path, const char *text);
void assert_file(const char *path, const void *data, size_t size);

extern const struct notice_sink notice_log;
void assert_noticed(const char *text);
void assert_noticed_once(const char *text);

/* Waits until all is written, and frees `files`. */
void close_destinations(struct destinations *files);

#endif
