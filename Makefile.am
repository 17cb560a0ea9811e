# One Makefile builds everything; each folder adds its part in a local.mk.

ACLOCAL_AMFLAGS = -I build-aux
AM_CPPFLAGS = -include $(top_builddir)/config.h -I$(top_srcdir)/include -I$(top_srcdir)/src \
	-I$(top_srcdir)/src/lib -I$(top_srcdir)/src/tool -DPKGLIBDIR='"$(pkglibdir)"'
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS)
# A library exports only what the public headers declare, between their visibility pragmas.
library_cflags = $(AM_CFLAGS) -fvisibility=hidden

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
dist_man_MANS =
pkgconfig_DATA =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE NEWS README.md captures dev docs scripts

include include/local.mk
include src/lib/local.mk
include src/trace/local.mk
include src/preload/local.mk
include src/tool/local.mk
include tests/local.mk
include man/local.mk
include examples/local.mk
include bench/local.mk

# Folders are distributed whole, and Python may have left its caches in them.
dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +
