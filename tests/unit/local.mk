# The folders here mirror those of src/. To add a suite, list its file in the local.mk beside it.
check_PROGRAMS += tests/unit/unit
TESTS += tests/unit/unit

tests_unit_unit_SOURCES = \
	%D%/fixture.c %D%/fixture.h \
	%D%/main.c %D%/suites.h \
	%D%/transcript.c %D%/transcript.h
tests_unit_unit_CPPFLAGS = $(AM_CPPFLAGS) -I$(top_srcdir)/%D% \
	-DCAPTURES='"$(abs_top_srcdir)/captures"'
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_unit_LDFLAGS =
tests_unit_unit_LDADD = $(engines) $(CHECK_LIBS)

include %D%/lib/local.mk
include %D%/trace/local.mk
include %D%/input/local.mk
include %D%/import/local.mk
include %D%/check/local.mk
include %D%/compare/local.mk
include %D%/outline/local.mk
include %D%/follow/local.mk
include %D%/load/local.mk
include %D%/cut/local.mk
include %D%/record/local.mk
include %D%/top/local.mk
include %D%/tables/local.mk
include %D%/export/local.mk
